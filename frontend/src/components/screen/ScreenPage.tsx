import { useSignal } from "@preact/signals";
import { sessionPath } from "../../browser/route";
import { hasEnded, knownSession, presentSession } from "../../stores/sessions";
import { Button } from "../Button";
import { Empty, ObstacleNotice } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Keys } from "./Keys";
import { Terminal } from "./Terminal";

export function ScreenPage({ id }: { id: string }) {
  const session = presentSession(id);
  const fit = useSignal(true);
  return (
    <div class="page screen">
      <PageHeader up={sessionPath(id)} title="Screen" subtitle={knownSession(id)?.title}>
        <Button
          icon={fit.value ? "enlarge" : "shrink"}
          label={fit.value ? "Actual size" : "Fit to width"}
          action={() => (fit.value = !fit.value)}
        />
      </PageHeader>
      {hasEnded(id) && <Empty icon="screen" title="This session has ended." />}
      {session && (
        <>
          <Terminal session={id} fit={fit.value ? "pane" : "none"} />
          <footer>
            <ObstacleNotice session={session} />
            <Keys session={session} />
          </footer>
        </>
      )}
    </div>
  );
}
