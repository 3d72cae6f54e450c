import { roomForTwoPanes } from "../browser/media";
import { route } from "../browser/route";
import { lockedOut } from "../connection/link";
import { later } from "./later";
import { ListPage } from "./list/ListPage";
import { Empty } from "./Notices";
import { PairPage } from "./PairPage";
import { ScreenPage } from "./screen/ScreenPage";
import { SessionPage } from "./session/SessionPage";
import { openPanels, Toast } from "./Toast";

const ChangesPage = later((parts) => parts.ChangesPage);
const ConversationPage = later((parts) => parts.ConversationPage);
const DiffPage = later((parts) => parts.DiffPage);
const FilePage = later((parts) => parts.FilePage);
const HistoryPage = later((parts) => parts.HistoryPage);
const SettingsPage = later((parts) => parts.SettingsPage);
const StartPage = later((parts) => parts.StartPage);

export function App() {
  const twoPanes = roomForTwoPanes.value && !lockedOut.value;
  return (
    <div class={twoPanes ? "app two-panes" : "app"}>
      {twoPanes && (
        <nav aria-label="Sessions">
          <ListPage />
        </nav>
      )}
      <main>
        {lockedOut.value ? <PairPage /> : <Page />}
        {!openPanels.value && <Toast />}
      </main>
    </div>
  );
}

function Page() {
  const { page, id, part, query } = route.value;
  if (page === "session" && id) {
    const file = query.get("file") ?? "";
    if (part === "screen") return <ScreenPage key={id} id={id} />;
    if (part === "changes") return <ChangesPage key={id} id={id} />;
    if (part === "diff") return <DiffPage key={file} id={id} file={file} />;
    if (part === "file") return <FilePage key={file} id={id} file={file} />;
    return <SessionPage key={id} id={id} />;
  }
  if (page === "conversation" && id) {
    const around = query.get("around");
    return <ConversationPage key={`${id} ${around}`} id={id} around={around} />;
  }
  const host = query.get("host") || null;
  if (page === "history")
    return <HistoryPage words={query.get("words") ?? ""} project={query.get("project")} host={host} />;
  if (page === "new") return <StartPage cwd={query.get("cwd")} host={host} />;
  if (page === "settings") return <SettingsPage />;
  return roomForTwoPanes.value ? <NothingOpen /> : <ListPage />;
}

function NothingOpen() {
  return (
    <div class="page">
      <Empty icon="chat" title="No session open">
        <p>Choose one from the list, or start a new one.</p>
      </Empty>
    </div>
  );
}
