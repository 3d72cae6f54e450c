import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { moment } from "../../browser/time";
import { call, onEachConnection } from "../../connection/link";
import {
  canPush,
  lapsed,
  prepared,
  preparePush,
  pushSettings,
  refreshPush,
  turnPushOff,
  turnPushOn,
} from "../../stores/push";
import { complain } from "../../stores/toast";
import type { PushOutcome } from "../../wire";
import { Button } from "../Button";
import { Switch } from "../Fields";
import { Refused } from "../Notices";

const BLOCKED = "Notifications are blocked. Allow them for Farpane in this device's settings.";

export function Notifications() {
  if (canPush) return <Subscription />;
  return (
    <p class="hint">
      {isSecureContext
        ? "This browser has no push. On an iPhone or iPad, add Farpane to the Home Screen and open it there."
        : "Notifications need https. Run farpane setup at your desk."}
    </p>
  );
}

function Subscription() {
  const problem = useSignal<string | null>(null);
  const explain = (error: Error) => {
    problem.value = Notification.permission === "denied" ? BLOCKED : error.message;
  };
  useLayoutEffect(() => onEachConnection(() => preparePush().catch(explain)), []);

  const settings = pushSettings.value;
  const on = settings?.subscribed && !lapsed.value;
  const choose = (choice: { dialogs?: boolean; turns?: boolean }) =>
    call("push.choose", choice).then(refreshPush).catch(complain);
  const turn = (change: () => Promise<void>) => () => {
    problem.value = null;
    return change().catch(explain);
  };

  return (
    <>
      <div class="group">
        {on ? (
          <>
            <Switch
              label="When a session needs you"
              on={settings.dialogs}
              onChange={(dialogs) => choose({ dialogs })}
            />
            <Switch label="When turns finish" on={settings.turns} onChange={(turns) => choose({ turns })} />
            <Button class="link" action={() => call("push.test", {}).then(preparePush)}>
              Send a test
            </Button>
            <Button class="link" action={turn(turnPushOff)}>
              Turn off notifications
            </Button>
          </>
        ) : (
          <Button class="link" disabled={!prepared.value} action={turn(turnPushOn)}>
            Turn on notifications
          </Button>
        )}
      </div>
      <div class="apart">
        <Refused text={problem.value} />
      </div>
      <div role="status">{settings?.outcome && <Outcome outcome={settings.outcome} />}</div>
    </>
  );
}

function Outcome({ outcome: { state, message, at } }: { outcome: PushOutcome }) {
  return (
    <p class={state === "confirmed" || state === "accepted" ? "hint" : "refusal apart"}>
      Last push, {moment(at)}: {message}
    </p>
  );
}
