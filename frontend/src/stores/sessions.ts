import { effect, signal } from "@preact/signals";
import { load, save } from "../browser/storage";
import { visible } from "../browser/visibility";
import { absent, hostOf, hosts } from "../connection/hosts";
import { call, heardAt, listen, lockedOut, online, receiveListings } from "../connection/link";
import type { BackendState, HostState, Session } from "../wire";
import { addToDraft } from "./drafts";

const LAST_LIST = "sessions";

/** Null until a list has come, from the server or from the last visit. */
export const sessions = signal<Session[] | null>(null);
export const backends = signal<BackendState[]>([]);
/** Why the server polls files, if it has run out of watches. */
export const polling = signal<string | null>(null);
const lastSeen = new Map<string, Session>();

export function liveSession(id: string): Session | undefined {
  return sessions.value?.find((session) => session.id === id);
}

/** The session, unless it has ended or is only the last that was heard of it. */
export function presentSession(id: string): Session | undefined {
  return absent(hostOf(id)) ? undefined : liveSession(id);
}

/** The session as it is, or as it was when it ended. */
export function knownSession(id: string): Session | undefined {
  return liveSession(id) ?? lastSeen.get(id);
}

export function hasEnded(id: string): boolean {
  return sessions.value !== null && !liveSession(id);
}

export async function stopSession(session: string): Promise<void> {
  const { returned } = await call("session.stop", { session });
  if (returned) addToDraft(session, returned);
}

function show(list: Session[]): void {
  for (const session of list) {
    // An agent lets go of its conversation just before it exits.
    const conversation = session.conversation ?? lastSeen.get(session.id)?.conversation ?? null;
    lastSeen.set(session.id, { ...session, conversation });
  }
  sessions.value = list;
}

const without = (id: string) => sessions.peek()?.filter((session) => session.id !== id) ?? [];

function remember(): void {
  // A dialog is left out: it may hold a whole diff, and cannot be answered without a connection.
  const list = sessions.peek()?.map((session) => ({ ...session, dialog: null, obstacle: null }));
  if (list) save(LAST_LIST, { list, hosts: hosts.peek(), at: heardAt.peek() });
}

export function followSessions(): void {
  const last = load<{ list: Session[]; hosts?: HostState[]; at: number }>(LAST_LIST);
  if (last) {
    show(last.list);
    hosts.value = last.hosts ?? [];
    heardAt.value = last.at;
  }
  effect(() => {
    if (lockedOut.value) {
      sessions.value = null;
      save(LAST_LIST, null);
    } else if (!visible.value || !online.value) {
      remember();
    }
  });

  listen("session.changed", ({ session }) => show([...without(session.id), session]));
  listen("session.removed", ({ id }) => show(without(id)));
  listen("backends.changed", (event) => {
    backends.value = event.backends;
  });
  listen("hosts.changed", (event) => {
    hosts.value = event.hosts;
  });
  receiveListings((listing) => {
    show(listing.sessions);
    backends.value = listing.backends;
    polling.value = listing.polling;
    hosts.value = listing.hosts;
  });
}

/** Lists a session that has just been started, in case the answer has come ahead of the notification. */
export function admit(session: Session): void {
  if (!lastSeen.has(session.id)) show([...without(session.id), session]);
}
