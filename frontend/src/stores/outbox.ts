// Messages on their way: first in this browser's storage, then, once acknowledged, in the server's.
import { batch, computed, signal } from "@preact/signals";
import { vibrate } from "../browser/haptics";
import { randomId } from "../browser/random";
import { loadAll, save } from "../browser/storage";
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
/** Whether what was written earlier has gone out on this connection, so that a new message may follow. */
let flushed = false;

/** The latest message that the conversation is known to show. */
const recorded = signal<string | null>(null);

const isUnderWay = ({ state, note }: Outgoing) => state === "sent" || (state === "queued" && !note);

export const outgoing = computed(() =>
  [...accepted.value, ...local.value].filter((it) => !(it.id === recorded.value && isUnderWay(it))),
);

export function isStuck({ state }: Outgoing): boolean {
  return state === "failed" || state === "unknown" || state === "refused";
}

const isLocal = (message: Outgoing) => local.peek().some(({ id }) => id === message.id);
const without = (list: Outgoing[], id: string) => list.filter((message) => message.id !== id);

function upsert(list: Outgoing[], message: Outgoing): Outgoing[] {
  const at = list.findIndex(({ id }) => id === message.id);
  return at < 0 ? [...list, message] : list.with(at, message);
}

function keep(message: Outgoing): boolean {
  const kept = save(PREFIX + message.id, message);
  if (kept) local.value = upsert(local.peek(), message);
  else tell("This browser has no room to store the message, so it was not sent.", true);
  return kept;
}

function forget(id: string): void {
  save(PREFIX + id, null);
  local.value = without(local.peek(), id);
}

async function transmit(message: Outgoing): Promise<void> {
  const { session, id, text, attachments } = message;
  if (!online.peek() || !flushed || !keep({ ...message, state: "sending", note: null })) return;
  try {
    await call("message.send", { session, id, text, attachments });
    forget(id);
  } catch (error) {
    // After any other failure it goes again on the next connection. The id keeps that from doubling it.
    if (error instanceof Refusal) keep({ ...message, state: "refused", note: error.message });
  }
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
  transmit(message);
  return true;
}

/** If it is too late to change the message, the new text goes to the draft. */
export async function edit({ session, id }: Outgoing, text: string): Promise<void> {
  const held = local.peek().find((message) => message.id === id && message.state === "held");
  if (held && keep({ ...held, text })) return;
  await call("message.edit", { session, id, text }).catch((error) => {
    complain(error);
    addToDraft(session, text);
  });
}

export async function retry(message: Outgoing): Promise<void> {
  if (!isLocal(message)) await call("message.retry", { session: message.session, id: message.id });
  else if (keep({ ...message, state: "held", note: null })) await transmit(message);
}

/** Cut into the running turn, which the message would otherwise wait for. */
export async function steer({ session, id }: Outgoing): Promise<void> {
  await call("message.steer", { session, id });
}

export async function dismiss(message: Outgoing): Promise<void> {
  if (isLocal(message)) forget(message.id);
  else await call("message.dismiss", { session: message.session, id: message.id });
}

/** A message's item comes just before word of its delivery, and a frame could be drawn between the two. */
export function messageRecorded(session: string, text: string): void {
  const match = outgoing
    .peek()
    .find((it) => it.session === session && isUnderWay(it) && it.text.trim() === text.trim());
  if (match) recorded.value = match.id;
}

export function followMessages(): void {
  listen("message.changed", ({ message }) => {
    const delivered = message.state === "delivered";
    const list = accepted.peek();
    batch(() => {
      forget(message.id);
      accepted.value = delivered || message.dismissed ? without(list, message.id) : upsert(list, message);
    });
    if (delivered && message.note) tell(message.note);
  });

  addEventListener("storage", () => {
    local.value = stored();
  });

  onEachConnection(() => {
    flushed = false;
    call("messages.watch", {}).then(({ messages }) => {
      batch(() => {
        for (const { id } of messages) forget(id);
        accepted.value = messages;
      });
      flushed = true;
      for (const message of local.peek()) if (message.state !== "refused") transmit(message);
    }, complain);
  });
}
