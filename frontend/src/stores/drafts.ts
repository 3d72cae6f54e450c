import type { Signal } from "@preact/signals";
import { stored } from "../browser/storage";
import type { Uploaded } from "../wire";

function perSession<Value>(name: string, initial: Value): (session: string) => Signal<Value> {
  const signals = new Map<string, Signal<Value>>();
  return (session) => {
    const kept = signals.get(session) ?? stored(`${name}:${session}`, initial);
    signals.set(session, kept);
    return kept;
  };
}

/** What is typed for a session and not yet sent. It survives a reload. */
export const draftOf = perSession("draft", "");
/** What has been uploaded to go with the draft. */
export const attachmentsOf = perSession<Uploaded[]>("attachments", []);

/** Hands text back to the user, after whatever they have typed since. */
export function addToDraft(session: string, text: string): void {
  const draft = draftOf(session);
  draft.value = [draft.peek(), text].filter(Boolean).join("\n");
}

export function moveDraft(from: string, to: string): void {
  addToDraft(to, draftOf(from).peek());
  attachmentsOf(to).value = [...attachmentsOf(to).peek(), ...attachmentsOf(from).peek()];
  draftOf(from).value = "";
  attachmentsOf(from).value = [];
}
