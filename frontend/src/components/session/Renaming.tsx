import { useSignal } from "@preact/signals";
import { call } from "../../connection/link";
import { complain } from "../../stores/toast";
import type { Session } from "../../wire";
import { Line } from "../Fields";
import { Panel } from "../Panel";

export function Renaming({ session, onClose }: { session: Session; onClose(): void }) {
  const name = useSignal(session.title);

  function submit(event: Event) {
    event.preventDefault();
    call("session.rename", { session: session.id, name: name.value.trim() }).then(onClose, complain);
  }

  return (
    <Panel title="Rename" onClose={onClose}>
      <form onSubmit={submit}>
        <div class="group apart">
          <Line
            label="Name"
            autofocus
            maxLength={200}
            value={name.value}
            onText={(text) => (name.value = text)}
            onFocus={(event) => event.currentTarget.select()}
          />
        </div>
        <p class="hint">Leave it empty to go back to the agent’s own title.</p>
        <button type="submit" class="primary apart">
          Save
        </button>
      </form>
    </Panel>
  );
}
