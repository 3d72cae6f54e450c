import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../../connection/link";
import { toast } from "../../stores/toast";
import type { Controls, Session } from "../../wire";
import { Button } from "../Button";
import { Icon } from "../Icon";

const tokens = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function ControlsPanel({ session, onClose }: { session: Session; onClose(): void }) {
  const { id, controls } = session;
  const panel = useRef<HTMLDialogElement>(null);
  const close = () => panel.current?.close();
  useLayoutEffect(() => {
    const element = panel.current;
    element?.showModal();
    // A tap on the backdrop is reported as one on the dialog itself.
    element?.addEventListener("click", (event) => event.target === element && close());
  }, []);

  const settings: Record<string, string | null> = { model: controls.model, effort: controls.effort };
  const names = new Set([...Object.keys(settings).filter((name) => settings[name]), ...controls.pickers]);
  const modes = controls.modes.length || !controls.mode ? controls.modes : [controls.mode];

  return (
    <dialog ref={panel} class="controls" aria-label="Controls" onClose={onClose}>
      <header>
        <h2 tabIndex={-1} autofocus>
          Controls
        </h2>
        <Button icon="close" label="Close" action={close} />
      </header>
      {/* A modal dialog covers the page's own toasts. */}
      {toast.value?.error && (
        <p class="refusal" role="alert">
          {toast.value.text}
        </p>
      )}
      <div class="scroll">
        {modes.length > 0 && <h3>Mode</h3>}
        <div class="group">
          {modes.map((mode) => (
            <Button
              key={mode.id}
              aria-pressed={mode.id === controls.mode?.id}
              action={() => call("session.mode", { session: id, mode: mode.id })}
            >
              <span class="name">{mode.label}</span>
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
              action={() => call("session.picker", { session: id, picker }).then(close)}
            >
              <span class="name">{picker}</span>
              <span class="value">{settings[picker]}</span>
              <Icon name="next" />
            </Button>
          ))}
        </div>
        <h3>About</h3>
        <dl class="group">
          <Fact name="Context" value={contextUse(controls)} />
          <Fact name="Cost" value={controls.cost_usd === null ? null : `$${controls.cost_usd.toFixed(2)}`} />
          <Fact name="Folder" value={session.cwd} />
          <Fact name="Pane" value={`${session.backend} ${session.pane}`} />
        </dl>
      </div>
    </dialog>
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
