import { clearToast, toast } from "../stores/toast";
import { Sentence } from "./Notices";

export function Toast() {
  const shown = toast.value;
  return (
    <div class="toasts" aria-live="assertive">
      {shown && (
        <button key={shown} type="button" class={shown.error ? "toast error" : "toast"} onClick={clearToast}>
          <Sentence text={shown.text} />
        </button>
      )}
    </div>
  );
}
