import { route } from "../browser/route";
import { lockedOut } from "../connection/link";
import { clearToast, toast } from "../stores/toast";
import { ListPage } from "./list/ListPage";
import { PairPage } from "./PairPage";
import { ScreenPage } from "./screen/ScreenPage";
import { SessionPage } from "./session/SessionPage";

export function App() {
  return (
    <main class="app">
      <Page />
      <Toast />
    </main>
  );
}

function Page() {
  const { session, screen } = route.value;
  if (lockedOut.value) return <PairPage />;
  if (!session) return <ListPage />;
  return screen ? <ScreenPage key={session} id={session} /> : <SessionPage key={session} id={session} />;
}

function Toast() {
  const shown = toast.value;
  return (
    <div class="toasts" aria-live="assertive">
      {shown && (
        <button key={shown} type="button" class={shown.error ? "toast error" : "toast"} onClick={clearToast}>
          {shown.text}
        </button>
      )}
    </div>
  );
}
