import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../browser/visibility";
import { watch } from "../../connection/watch";
import { tell } from "../../stores/toast";
import type { Run, ScreenView } from "../../wire";
import { styleOf } from "./colours";

const NARROWEST = 40;

/** What fills the width: the whole pane, only the part with text in it, or neither. */
type Fit = "pane" | "text" | "none";

/** A pane's screen as selectable text. It is watched only while it can be seen. */
export function Terminal({ session, fit }: { session: string; fit: Fit }) {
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
  const columns = fit === "text" ? Math.max(NARROWEST, ...used.map(width)) : view.value?.columns;
  return (
    <section ref={frame} class={fit === "none" ? "terminal" : "terminal fit"} aria-label="Screen">
      <pre style={{ "--columns": columns }}>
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

const width = (runs: Run[]) => runs.reduce((text, run) => text + run.text, "").trimEnd().length;
const hasInk = (runs: Run[]) => runs.some((run) => run.text.trim() || run.reverse);
