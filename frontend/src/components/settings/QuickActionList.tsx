import { useSignal } from "@preact/signals";
import { pinnedActions, quickActions } from "../../stores/composerSettings";
import { Button } from "../Button";
import { Line } from "../Fields";

/** `suggestion` is offered as the next one to pin. */
export function QuickActionList({ suggestion = "" }: { suggestion?: string }) {
  const typed = useSignal(suggestion.includes("\n") ? "" : suggestion);
  const others = (action: string) => pinnedActions.value.filter((other) => other !== action);

  function pin(event: Event) {
    event.preventDefault();
    const action = typed.value.trim();
    pinnedActions.value = [...others(action), action];
    typed.value = "";
  }

  return (
    <>
      <div class="group">
        {quickActions.value.map((action) => (
          <div key={action} class="split">
            <span class="name">{action}</span>
            {pinnedActions.value.includes(action) ? (
              <Button
                icon="close"
                label={`Unpin ${action}`}
                action={() => (pinnedActions.value = others(action))}
              />
            ) : (
              <span class="tag">config</span>
            )}
          </div>
        ))}
        <form class="split" onSubmit={pin}>
          <Line label="A message or /command" value={typed.value} onText={(text) => (typed.value = text)} />
          <button type="submit" class="link" disabled={!typed.value.trim()}>
            Pin
          </button>
        </form>
      </div>
      <p class="hint">They sit above the composer, and one tap sends.</p>
    </>
  );
}
