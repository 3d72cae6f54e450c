import { useRef } from "preact/hooks";
import { draftOf } from "../../stores/drafts";
import { attach } from "../../stores/uploads";
import { Button } from "../Button";
import { Icon, type IconName } from "../Icon";
import { Panel } from "../Panel";
import { QuickActionList } from "../settings/QuickActionList";

interface Props {
  session: string;
  field(): HTMLTextAreaElement;
  onClose(): void;
}

export function AddPanel({ session, field, onClose }: Props) {
  const draft = draftOf(session);
  const tiles = useRef<HTMLDivElement>(null);

  const chooser = (icon: IconName, label: string, accept?: string) => (
    <label>
      <Icon name={icon} />
      {label}
      <input
        class="unseen"
        type="file"
        multiple
        accept={accept}
        onChange={(event) => {
          attach(session, event.currentTarget.files ?? []);
          onClose();
        }}
      />
    </label>
  );

  function begin(text: string, caret: number) {
    // The field is inert until the panel has closed, and iOS raises the keyboard only during the tap.
    tiles.current?.closest("dialog")?.close();
    field().value = draft.value = text;
    field().focus();
    field().setSelectionRange(caret, caret);
  }
  const command = draft.value.startsWith("/") ? draft.value : `/${draft.value && ` ${draft.value}`}`;
  const mention = draft.value.replace(/\S$/, "$& ").concat("@");

  return (
    <Panel title="Add" onClose={onClose}>
      <div ref={tiles} class="tiles">
        {chooser("photo", "Photos", "image/*")}
        {chooser("file", "Files")}
        <Button action={() => begin(command, 1)}>
          <Icon name="slash" />
          Command
        </Button>
        <Button action={() => begin(mention, mention.length)}>
          <Icon name="at" />
          Mention
        </Button>
      </div>
      <h3>Quick actions</h3>
      <QuickActionList suggestion={draft.value.trim()} />
    </Panel>
  );
}
