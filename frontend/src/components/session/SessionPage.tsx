import { useSignal } from "@preact/signals";
import { LIST_PATH, screenPath } from "../../browser/route";
import type { Outgoing } from "../../stores/outbox";
import { hasEnded, knownSession, liveSession } from "../../stores/sessions";
import { Button } from "../Button";
import { Sheet } from "../dialog/Sheet";
import { Icon } from "../Icon";
import { ObstacleNotice, Ungated } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Composer } from "./Composer";
import { ControlsPanel } from "./ControlsPanel";
import { Thread } from "./Thread";

export function SessionPage({ id }: { id: string }) {
  const session = knownSession(id);
  const live = liveSession(id);
  const showControls = useSignal(false);
  const editing = useSignal<Outgoing | null>(null);
  const facts = [session?.project, live?.controls.mode?.label, live?.controls.model ?? session?.agent_label];

  return (
    <div class="page session">
      <PageHeader
        up={LIST_PATH}
        title={session?.title ?? "Session"}
        subtitle={facts.filter(Boolean).join(" · ")}
      >
        {live && (
          <>
            <a class="round" href={screenPath(id)} aria-label="Screen" title="Screen">
              <Icon name="screen" />
            </a>
            <Button icon="controls" label="Controls" action={() => (showControls.value = true)} />
          </>
        )}
      </PageHeader>
      {live?.ungated && (
        <div class="ungated">
          <Ungated />
        </div>
      )}
      <Thread key={session?.conversation} id={id} onEdit={(message) => (editing.value = message)} />
      {live?.dialog && <Sheet session={live} dialog={live.dialog} editing={editing.value !== null} />}
      <footer>
        {live && !live.dialog && <ObstacleNotice session={live} />}
        {hasEnded(id) && (
          <p class="ended" role="status">
            This session has ended.
          </p>
        )}
        <Composer id={id} editing={editing} />
      </footer>
      {live && showControls.value && (
        <ControlsPanel session={live} onClose={() => (showControls.value = false)} />
      )}
    </div>
  );
}
