import { historyPath, newSessionPath, SETTINGS_PATH } from "../../browser/route";
import { absent, hostOf, hosts } from "../../connection/hosts";
import { online } from "../../connection/link";
import { keyOf, outgoing } from "../../stores/outbox";
import { backends, hasEnded, polling, sessions } from "../../stores/sessions";
import type { Session } from "../../wire";
import { Banners } from "../Banners";
import { IconLink } from "../Button";
import { useGradually } from "../gradually";
import { Icon } from "../Icon";
import { Absence, Machine } from "../Machine";
import { Callout, Empty } from "../Notices";
import { Bubble } from "../session/Bubble";
import { SessionRow } from "./SessionRow";

const GROUPS: Record<Session["status"], string> = {
  blocked: "Needs you",
  working: "Working",
  unknown: "Status unknown",
  idle: "Idle",
};

export function ListPage() {
  const list = sessions.value?.toSorted((a, b) => b.since - a.since || a.id.localeCompare(b.id));
  const live = list?.filter(({ host }) => !absent(host));
  return (
    <div class="page list">
      <header>
        <h1>Sessions</h1>
        <IconLink icon="settings" label="Settings" href={SETTINGS_PATH} />
      </header>
      <Banners />
      <div class={online.value ? "scroll rows" : "scroll rows stale"}>
        <BackendTrouble />
        {polling.value && <Callout text={polling.value} />}
        {Object.entries(GROUPS).map(([status, title]) => (
          <Group key={status} title={title} members={live?.filter((session) => session.status === status)} />
        ))}
        {list?.length === 0 && (
          <Empty icon="chat" title="No agents running">
            <p>Start one here, or in a tmux pane on your computer. It appears in this list at once.</p>
            <a class="pill" href={newSessionPath()}>
              Start an agent
            </a>
          </Empty>
        )}
        {hosts.value.map(
          ({ name }) =>
            absent(name) && (
              <section key={name} aria-label={`${name}, offline`}>
                <Absence host={name} />
                <Rows members={list?.filter(({ host }) => host === name)} />
              </section>
            ),
        )}
        <Stranded />
      </div>
      <footer>
        <a class="search-field" href={historyPath()}>
          <Icon name="search" />
          History
        </a>
        <IconLink class="round disc send" icon="plus" label="New session" href={newSessionPath()} />
      </footer>
    </div>
  );
}

function Group({ title, members }: { title: string; members?: Session[] }) {
  if (!members?.length) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <Rows members={members} />
    </section>
  );
}

function Rows({ members = [] }: { members?: Session[] }) {
  const [shown, list] = useGradually(members);
  return (
    <ul ref={list}>
      {shown.map((session) => (
        <SessionRow key={session.id} session={session} />
      ))}
    </ul>
  );
}

function BackendTrouble() {
  // A backend that the user does not use is no trouble while another is further along.
  const best = ["online", "offline", "missing"].find((it) =>
    backends.value.some(({ state }) => state === it),
  );
  return backends.value.map(
    ({ name, state, message }) => message && state === best && <Callout key={name} text={message} />,
  );
}

/** Messages whose session has ended, and so have no conversation to be shown in. */
function Stranded() {
  const messages = outgoing.value.filter((message) => hasEnded(message.session));
  if (!messages.length) return null;
  return (
    <section class="stranded" aria-label="Undelivered">
      <h2>Undelivered</h2>
      {messages.map((message) => (
        <Bubble
          key={keyOf(message)}
          message={message}
          caption={
            <>
              To <Machine host={hostOf(message.session)} />
              {message.project}
            </>
          }
        />
      ))}
    </section>
  );
}
