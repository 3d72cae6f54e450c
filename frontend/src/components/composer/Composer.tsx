import { type Signal, signal, useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { attachmentsOf, draftOf } from "../../stores/drafts";
import { edit, type Outgoing, send } from "../../stores/outbox";
import { liveSession, stopSession } from "../../stores/sessions";
import { attach, uploads } from "../../stores/uploads";
import { Button, keepFocus } from "../Button";
import { later } from "../later";
import { TextArea } from "../TextArea";
import { Attachments } from "./Attachments";
import { Microphone } from "./Microphone";
import { QuickActions } from "./QuickActions";

const AddPanel = later((parts) => parts.AddPanel);
const Picker = later((parts) => parts.Picker);

const MAY_COMPLETE = /^\/|(^|\s)@/;

export function Composer({ id, editing }: { id: string; editing: Signal<Outgoing | null> }) {
  const session = liveSession(id);
  const edited = editing.value;
  const text = useMemo(() => (edited ? signal(edited.text) : draftOf(id)), [edited, id]);
  const attachments = attachmentsOf(id);
  const adding = useSignal(false);
  const row = useRef<HTMLDivElement>(null);
  const field = () => row.current?.querySelector("textarea") as HTMLTextAreaElement;

  const uploading = !edited && uploads.value.some((upload) => upload.session === id);
  const written = Boolean(text.value.trim() || (edited?.attachments ?? attachments.value).length);
  const ready = session && written && !uploading;

  function submit() {
    if (!ready) return;
    if (edited) {
      edit(edited, text.value);
      editing.value = null;
    } else if (
      send(
        session,
        text.value,
        attachments.value.map((upload) => upload.id),
      )
    ) {
      text.value = "";
      attachments.value = [];
    }
  }

  function takeFiles(event: Event, data: DataTransfer | null) {
    // Cells copied from a spreadsheet come as a picture too, and their text is what is meant.
    const isText = data?.types.includes("text/html") && data.types.includes("text/plain");
    if (!data?.files.length || isText || !session || edited) return;
    event.preventDefault();
    attach(id, data.files);
  }

  if (!session && !written) return null;
  return (
    <>
      {edited && (
        <div class="editing">
          Editing a queued message
          <Button icon="close" label="Keep it as it was" action={() => (editing.value = null)} />
        </div>
      )}
      {session && !session.dialog && !written && !uploading && !edited && <QuickActions session={session} />}
      {!edited && <Attachments session={id} />}
      <div
        ref={row}
        class="composer"
        role="none"
        onPaste={(event) => takeFiles(event, event.clipboardData)}
        onDrop={(event) => takeFiles(event, event.dataTransfer)}
      >
        {session && MAY_COMPLETE.test(text.value) && <Picker session={id} text={text} field={field} />}
        {session && !edited && (
          <Button class="round adder" icon="plus" label="Add" action={() => (adding.value = true)} />
        )}
        <TextArea
          text={text}
          label="Message"
          placeholder={session && `Message ${session.agent_label}`}
          focused={edited !== null}
          onSubmit={submit}
        >
          <Microphone text={text} />
        </TextArea>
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
      {adding.value && <AddPanel session={id} field={field} onClose={() => (adding.value = false)} />}
    </>
  );
}
