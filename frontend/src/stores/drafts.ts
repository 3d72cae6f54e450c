import { type Signal, signal } from "@preact/signals";
import { load, save } from "../browser/storage";

const drafts = new Map<string, Signal<string>>();

/** What is typed for a session and not yet sent. It survives a reload. */
export function draftOf(session: string): Signal<string> {
  let draft = drafts.get(session);
  if (!draft) {
    const key = `draft:${session}`;
    draft = signal(load<string>(key) ?? "");
    draft.subscribe((text) => save(key, text || null));
    drafts.set(session, draft);
  }
  return draft;
}

/** Hands text back to the user, after whatever they have typed since. */
export function addToDraft(session: string, text: string): void {
  const draft = draftOf(session);
  draft.value = [draft.peek(), text].filter(Boolean).join("\n");
}
