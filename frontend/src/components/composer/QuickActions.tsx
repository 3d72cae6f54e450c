import { useSignal } from "@preact/signals";
import { quickActions } from "../../stores/composerSettings";
import { send } from "../../stores/outbox";
import type { Session } from "../../wire";
import { useTapGuard } from "../tapGuard";

export function QuickActions({ session }: { session: Session }) {
  const taps = useSignal(0);
  // They appear where a sheet's buttons were, and one tap sends.
  const guard = useTapGuard(`${taps.value} ${quickActions.value}`);
  if (!quickActions.value.length) return null;

  function run(action: string) {
    taps.value++;
    send(session, action);
  }
  return (
    <section class="quick-actions" aria-label="Quick actions">
      {quickActions.value.map((action) => (
        <button key={action} type="button" {...guard(() => run(action))}>
          <span>{action}</span>
        </button>
      ))}
    </section>
  );
}
