import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { changesPath, LIST_PATH, screenPath } from "../../browser/route";
import { online } from "../../connection/link";
import type { Outgoing } from "../../stores/outbox";
import { hasEnded, knownSession, presentSession } from "../../stores/sessions";
import { Button, IconLink } from "../Button";
import { Composer } from "../composer/Composer";
import { Sheet } from "../dialog/Sheet";
import { later, loadParts } from "../later";
import { ObstacleNotice, Ungated } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Switcher } from "./Switcher";
import { Thread } from "./Thread";

const PRELOAD_MS = 1000;

const ControlsPanel = later((parts) => parts.ControlsPanel);
const Resume = later((parts) => parts.Resume);

export function SessionPage({ id }: { id: string }) {
  const session = knownSession(id);
  const live = presentSession(id);
  const showControls = useSignal(false);
  const editing = useSignal<Outgoing | null>(null);
  const facts = [session?.project, live?.controls.mode?.label, live?.controls.model ?? session?.agent_label];
  // Ahead of the first tap on one of them, but after the conversation has had the connection to itself.
  useEffect(() => {
    const timer = online.value ? setTimeout(loadParts, PRELOAD_MS) : undefined;
    return () => clearTimeout(timer);
  }, [online.value]);

  return (
    <div class="page session">
      <PageHeader
        up={LIST_PATH}
        tabs={<Switcher />}
        title={session?.title ?? "Session"}
        subtitle={facts.filter(Boolean).join(" · ")}
      >
        {live && (
          <>
            <IconLink icon="changes" label="Changes" href={changesPath(id)} />
            <IconLink icon="screen" label="Screen" href={screenPath(id)} />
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
        {hasEnded(id) && session?.conversation && <Resume conversation={session.conversation} draft={id} />}
        {session?.controls.takes_messages !== false && <Composer id={id} editing={editing} />}
      </footer>
      {live && showControls.value && (
        <ControlsPanel session={live} onClose={() => (showControls.value = false)} />
      )}
    </div>
  );
}
