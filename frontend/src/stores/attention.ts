// What calls for the user: replies that they have not read, and dialogs in sessions that are not open.
import { computed, effect, signal, untracked } from "@preact/signals";
import { vibrate } from "../browser/haptics";
import { openSession } from "../browser/route";
import { stored } from "../browser/storage";
import { visible } from "../browser/visibility";
import { online, signedOut } from "../connection/link";
import type { Session } from "../wire";
import { sessions } from "./sessions";

type Mark = Partial<Pick<Session, "since" | "last_line">>;

/** Each session as it was when it last had nothing unread. Null until this browser has had its first list. */
const read = stored<Record<string, Mark> | null>("read", null);
const putAside = signal<string[]>([]);

const request = ({ id, dialog, since }: Session) => `${id} ${dialog?.id ?? since}`;
const blocked = computed(() => sessions.value?.filter(({ status }) => status === "blocked") ?? []);

export function isUnread({ id, status, since, last_line }: Session): boolean {
  if (status !== "idle" || !read.value) return false;
  const mark = read.value[id];
  // A new line with no turn behind it is the user's own, which can come just ahead of the turn's start.
  return since !== mark?.since && last_line !== (mark?.last_line ?? "");
}

/** The other sessions that need the user, longest waiting first. */
export const callers = computed(() =>
  blocked.value
    .filter((session) => session.id !== openSession.value && !putAside.value.includes(request(session)))
    .sort((a, b) => a.since - b.since),
);

export function putCallersAside(): void {
  putAside.value = blocked.peek().map(request);
}

function markRead(list: Session[]): void {
  const before = read.peek();
  const onScreen = visible.value && openSession.value;
  const markOf = (session: Session): Mark => {
    const { id, status, since, last_line } = session;
    if (!before || id === onScreen || (status === "idle" && !isUnread(session))) return { since, last_line };
    // A turn may end with the same words as the one before it.
    return status === "working" ? {} : (before[id] ?? {});
  };
  read.value = untracked(() => Object.fromEntries(list.map((session) => [session.id, markOf(session)])));
}

export function followAttention(): void {
  effect(() => {
    if (signedOut.value) read.value = null;
    else if (online.value && sessions.value) markRead(sessions.value);
  });

  let waiting: string[] = [];
  blocked.subscribe((list) => {
    if (online.peek() && list.some(({ id }) => !waiting.includes(id))) vibrate("attention");
    waiting = list.map(({ id }) => id);
    document.title = list.length ? `(${list.length}) Farpane` : "Farpane";
  });
}
