import { type Signal, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { draftOf } from "../../stores/drafts";
import { edit, type Outgoing, send } from "../../stores/outbox";
import { liveSession, stopSession } from "../../stores/sessions";
import { Button } from "../Button";
import { TextArea } from "../TextArea";

/** Leaves the focus in the field, and so the keyboard up. */
const keepFocus = (event: Event) => event.preventDefault();

export function Composer({ id, editing }: { id: string; editing: Signal<Outgoing | null> }) {
  const session = liveSession(id);
  const edited = editing.value;
  const text = useMemo(() => (edited ? signal(edited.text) : draftOf(id)), [edited, id]);
  const ready = session && text.value.trim();

  function submit() {
    if (!session || !text.value.trim()) return;
    if (edited) {
      edit(edited, text.value);
      editing.value = null;
    } else if (send(session, text.value)) {
      text.value = "";
    }
  }

  if (!session && !text.value) return null;
  return (
    <>
      {edited && (
        <div class="editing">
          Editing a queued message
          <Button icon="close" label="Keep it as it was" action={() => (editing.value = null)} />
        </div>
      )}
      <div class="composer">
        <TextArea
          text={text}
          label="Message"
          placeholder={session && `Message ${session.agent_label}`}
          focused={edited !== null}
          onSubmit={submit}
        />
        {session?.status === "working" && (
          <Button class="round disc" icon="stop" label="Stop" action={() => stopSession(id)} />
        )}
        <Button
          class="round disc send"
          icon={edited ? "check" : "send"}
          label={edited ? "Save" : "Send"}
          disabled={!ready}
          onMouseDown={keepFocus}
          action={submit}
        />
      </div>
    </>
  );
}
