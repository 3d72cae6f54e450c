import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../browser/visibility";
import { watch } from "../../connection/watch";
import { tell } from "../../stores/toast";
import type { Run, ScreenView } from "../../wire";
import { styleOf } from "./colours";

/** A pane's screen as selectable text. It is watched only while it can be seen. */
export function Terminal({ session, fit }: { session: string; fit: boolean }) {
  const view = useSignal<ScreenView | null>(null);
  const frame = useRef<HTMLElement>(null);
  const watching = visible.value;

  useEffect(() => {
    if (!watching) return;
    const show = (screen: ScreenView) => (view.value = screen);
    return watch("screen", session, { snapshot: show, changed: show, refused: (why) => tell(why, true) });
  }, [session, watching]);
  // What waits for a key is nearly always at the bottom.
  useLayoutEffect(() => frame.current?.scrollTo(0, frame.current.scrollHeight), [fit, view.value === null]);

  const rows = view.value?.rows ?? [];
  const used = rows.slice(0, rows.findLastIndex(hasInk) + 1);
  return (
    <section ref={frame} class={fit ? "terminal fit" : "terminal"} aria-label="Screen">
      <pre style={{ "--columns": view.value?.columns }}>
        {used.map((runs, row) => (
          <span key={row}>
            {runs.map((run, column) => (
              <span key={column} style={styleOf(run)}>
                {run.text}
              </span>
            ))}
            {"\n"}
          </span>
        ))}
      </pre>
    </section>
  );
}

const hasInk = (runs: Run[]) => runs.some((run) => run.text.trim() || run.reverse);
