import { useSignal } from "@preact/signals";
import { moment } from "../../browser/time";
import { hostOf } from "../../connection/hosts";
import { useAnswer } from "../answer";
import { Button } from "../Button";
import { Pending } from "../Fields";
import { Icon } from "../Icon";
import { Machine } from "../Machine";
import { Panel } from "../Panel";

const FIRST_PAGE = 100;

export function AuditTrail() {
  const open = useSignal(false);
  return (
    <>
      <div class="group">
        <Button action={() => (open.value = true)}>
          <span class="name">Who did what</span>
          <Icon name="next" />
        </Button>
      </div>
      {open.value && <Entries onClose={() => (open.value = false)} />}
    </>
  );
}

function Entries({ onClose }: { onClose(): void }) {
  const limit = useSignal(FIRST_PAGE);
  const answer = useAnswer("audit.list", { limit: limit.value });
  const entries = answer.result?.entries ?? [];

  return (
    <Panel title="Audit trail" onClose={onClose}>
      <Pending answer={answer} />
      <div class="group apart">
        {entries.map(({ at, device, action, session, subject, outcome }) => (
          <p key={`${at} ${action}`}>
            <span class="name">
              {session && <Machine host={hostOf(session)} />}
              {action} {subject && `· ${subject}`}
              <small>
                {device ?? "A stranger"} · {moment(at)}
              </small>
            </span>
            <span class="value">{outcome.replaceAll("_", " ")}</span>
          </p>
        ))}
      </div>
      {entries.length === limit.value && (
        <Button class="secondary" action={() => (limit.value *= 2)}>
          Show older
        </Button>
      )}
    </Panel>
  );
}
