// Messages on their way: first in this browser's storage, then, once acknowledged, in the server's.
import { batch, computed, signal } from "@preact/signals";
import { vibrate } from "../browser/haptics";
import { randomId } from "../browser/random";
import { loadAll, save } from "../browser/storage";
import { cutOff, hosts, inReach, neverLeft } from "../connection/hosts";
import { call, listen, onEachConnection, online } from "../connection/link";
import { Refusal } from "../connection/socket";
import type { Message, Session } from "../wire";
import { addToDraft } from "./drafts";
import { complain, tell } from "./toast";

const PREFIX = "outbox:";

/** held: it has never left this browser. sending: the server may have it. refused: the server would not take it. */
type LocalState = "held" | "sending" | "refused";
export type Outgoing = Omit<Message, "state" | "steer" | "dismissed"> & {
  state: Message["state"] | LocalState;
};

const stored = () => loadAll<Outgoing>(PREFIX).sort((a, b) => a.at - b.at);
const local = signal(stored());
const accepted = signal<Outgoing[]>([]);
/** Whether the server has said, on this connection, which messages it has. */
let listed = false;
const inFlight = new Set<string>();

/** An id is unique only within its session. */
export const keyOf = ({ session, id }: Outgoing) => `${session} ${id}`;
const sameAs = (message: Outgoing) => (other: Outgoing) => keyOf(other) === keyOf(message);

/** The latest message that the conversation is known to show. */
const recorded = signal<string | null>(null);

const isUnderWay = ({ state, note }: Outgoing) => state === "sent" || (state === "queued" && !note);

export const outgoing = computed(() =>
  [...accepted.value, ...local.value].filter((it) => !(keyOf(it) === recorded.value && isUnderWay(it))),
);

export function isStuck({ state }: Outgoing): boolean {
  return state === "failed" || state === "unknown" || state === "refused";
}

const isLocal = (message: Outgoing) => local.peek().some(sameAs(message));
const without = (list: Outgoing[], message: Outgoing) => list.filter((other) => !sameAs(message)(other));

function upsert(list: Outgoing[], message: Outgoing): Outgoing[] {
  const at = list.findIndex(sameAs(message));
  return at < 0 ? [...list, message] : list.with(at, message);
}

function keep(message: Outgoing): boolean {
  const kept = save(PREFIX + keyOf(message), message);
  if (kept) local.value = upsert(local.peek(), message);
  else tell("This browser has no room to store the message, so it was not sent.", true);
  return kept;
}

function forget(message: Outgoing): void {
  save(PREFIX + keyOf(message), null);
  local.value = without(local.peek(), message);
}

/** A session's messages go one at a time: the next could overtake one that a broken link had swallowed. */
async function transmitNext(session: string): Promise<void> {
  const message = local.peek().find((it) => it.session === session && it.state !== "refused");
  if (!message || !listed || !inReach(session) || inFlight.has(keyOf(message))) return;
  if (!keep({ ...message, state: "sending" })) return;
  const links = hosts.peek();
  inFlight.add(keyOf(message));
  const settled = await transmit(message);
  inFlight.delete(keyOf(message));
  // News of its machine's return may have come ahead of the failure.
  if (settled || hosts.peek() !== links) transmitNext(session);
}

/** False if it has to go again when the connection or its machine is back. The id keeps that from doubling it. */
async function transmit(message: Outgoing): Promise<boolean> {
  const { session, id, text, attachments } = message;
  try {
    await call("message.send", { session, id, text, attachments });
    forget(message);
    return true;
  } catch (error) {
    if (neverLeft(error) && isLocal(message)) keep(message);
    if (cutOff(error) || !(error instanceof Refusal)) return false;
    return keep({ ...message, state: "refused", note: error.message });
  }
}

function transmitAll(): void {
  for (const { session } of local.peek()) transmitNext(session);
}

/** False if the message could not be stored, and so was not sent. */
export function send({ id: session, project }: Session, text: string, attachments: string[] = []): boolean {
  const id = randomId();
  const message: Outgoing = {
    id,
    session,
    project,
    text,
    attachments,
    at: Date.now(),
    state: "held",
    note: null,
  };
  const kept = keep(message);
  if (!kept) return false;
  vibrate("done");
  transmitNext(session);
  return true;
}

/** If it is too late to change the message, the new text goes to the draft. */
export async function edit(message: Outgoing, text: string): Promise<void> {
  const { session, id } = message;
  const held = local.peek().find(sameAs(message));
  if (held?.state === "held" && keep({ ...held, text })) return;
  await call("message.edit", { session, id, text }).catch((error) => {
    complain(error);
    addToDraft(session, text);
  });
}

export async function retry(message: Outgoing): Promise<void> {
  if (!isLocal(message)) await call("message.retry", { session: message.session, id: message.id });
  else if (keep({ ...message, state: "held", note: null })) await transmitNext(message.session);
}

/** Cut into the running turn, which the message would otherwise wait for. */
export async function steer({ session, id }: Outgoing): Promise<void> {
  await call("message.steer", { session, id });
}

export async function dismiss(message: Outgoing): Promise<void> {
  if (isLocal(message)) forget(message);
  else await call("message.dismiss", { session: message.session, id: message.id });
}

/** A message's item comes just before word of its delivery, and a frame could be drawn between the two. */
export function messageRecorded(session: string, text: string): void {
  const match = outgoing
    .peek()
    .find((it) => it.session === session && isUnderWay(it) && it.text.trim() === text.trim());
  if (match) recorded.value = keyOf(match);
}

export function followMessages(): void {
  listen("message.changed", ({ message }) => {
    const delivered = message.state === "delivered";
    const list = accepted.peek();
    batch(() => {
      forget(message);
      accepted.value = delivered || message.dismissed ? without(list, message) : upsert(list, message);
    });
    if (delivered && message.note) tell(message.note);
    transmitNext(message.session);
  });
  hosts.subscribe(transmitAll);

  addEventListener("storage", () => {
    local.value = stored();
  });

  online.subscribe(() => (listed = false));
  onEachConnection(() => {
    call("messages.watch", {}).then(({ messages }) => {
      batch(() => {
        messages.forEach(forget);
        accepted.value = messages;
      });
      listed = true;
      transmitAll();
    }, complain);
  });
}
