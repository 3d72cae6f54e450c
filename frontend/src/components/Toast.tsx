import { signal } from "@preact/signals";
import { clearToast, toast } from "../stores/toast";
import { Sentence } from "./Notices";

/** A panel covers the page's toast, and so shows one of its own. */
export const openPanels = signal(0);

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
