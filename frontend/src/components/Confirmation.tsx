import type { ComponentChildren } from "preact";
import { Button } from "./Button";
import { Panel } from "./Panel";
import { useSettled } from "./settled";
import { SETTLE_MS } from "./tapGuard";

interface Props {
  title: string;
  verb: string;
  children: ComponentChildren;
  action(): Promise<unknown>;
  onClose(): void;
}

/** Asks before something that cannot be undone. */
export function Confirmation({ title, verb, children, action, onClose }: Props) {
  const ready = useSettled(title, SETTLE_MS);
  return (
    <Panel title={title} onClose={onClose}>
      <p class="explanation">{children}</p>
      <Button class="primary danger apart" disabled={!ready} action={() => action().then(onClose)}>
        {verb}
      </Button>
      <Button class="secondary" action={onClose}>
        Cancel
      </Button>
    </Panel>
  );
}
