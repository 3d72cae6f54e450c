import { useSignal } from "@preact/signals";
import { call } from "../../connection/link";
import { copy } from "../../stores/clipboard";
import type { Controls, Session } from "../../wire";
import { Button } from "../Button";
import { Icon } from "../Icon";
import { Panel } from "../Panel";
import { Closing } from "./Closing";
import { Muting } from "./Muting";
import { Renaming } from "./Renaming";

const tokens = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function ControlsPanel({ session, onClose }: { session: Session; onClose(): void }) {
  const { id, controls } = session;
  const step = useSignal<"rename" | "close" | null>(null);
  if (step.value === "rename") return <Renaming session={session} onClose={onClose} />;
  if (step.value === "close") return <Closing session={session} onClose={onClose} />;

  const settings = new Map(
    Object.entries({ model: controls.model, effort: controls.effort }).filter(([, value]) => value),
  );
  const names = new Set([...settings.keys(), ...controls.pickers]);
  const modes = controls.modes.length || !controls.mode ? controls.modes : [controls.mode];

  return (
    <Panel title="Controls" onClose={onClose}>
      {modes.length > 0 && <h3>Mode</h3>}
      <div class="group">
        {modes.map((mode) => (
          <Button
            key={mode.id}
            aria-pressed={mode.id === controls.mode?.id}
            action={() => call("session.mode", { session: id, mode: mode.id })}
          >
            <span class="setting">{mode.label}</span>
            {!mode.asks && <span class="tag warning">acts without asking</span>}
            <Icon name="check" />
          </Button>
        ))}
      </div>
      {names.size > 0 && <h3>For this session only</h3>}
      <div class="group">
        {Array.from(names, (picker) => (
          <Button
            key={picker}
            disabled={!controls.pickers.includes(picker)}
            action={() => call("session.picker", { session: id, picker }).then(onClose)}
          >
            <span class="setting">{picker}</span>
            <span class="value">{settings.get(picker)}</span>
            <Icon name="next" />
          </Button>
        ))}
      </div>
      <h3>About</h3>
      <dl class="group">
        <Fact name="Context" value={contextUse(controls)} />
        <Fact name="Cost" value={controls.cost_usd === null ? null : `$${controls.cost_usd.toFixed(2)}`} />
        <Fact name="Machine" value={session.host} />
        <Fact name="Folder" value={session.cwd} />
        <Fact name="Pane" value={`${session.backend} ${session.pane}`} />
      </dl>
      {session.attach && <h3>At the desk</h3>}
      <div class="group">
        {session.attach && (
          <Button action={() => copy(session.attach)}>
            <code class="name">{session.attach}</code>
            <span class="link">Copy</span>
          </Button>
        )}
      </div>
      <div class="group apart">
        <Muting session={id} />
        <Button action={() => (step.value = "rename")}>Rename</Button>
        <Button class="danger" action={() => (step.value = "close")}>
          Close session
        </Button>
      </div>
    </Panel>
  );
}

function Fact({ name, value }: { name: string; value: string | null }) {
  return value ? (
    <div>
      <dt class="name">{name}</dt>
      <dd class="value">{value}</dd>
    </div>
  ) : null;
}

function contextUse({ context_tokens: used, context_window: size }: Controls): string | null {
  if (used === null) return null;
  const share = size ? ` · ${Math.round((100 * used) / size)}% of ${tokens.format(size)}` : "";
  return `${tokens.format(used)} tokens${share}`;
}
