// A diff or a file, page by page. Its lines can be chosen and quoted into the draft.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sessionPath } from "../../browser/route";
import { count } from "../../browser/units";
import { addToDraft } from "../../stores/drafts";
import type { Excerpt } from "../../wire";
import type { Answer } from "../answer";
import { Button } from "../Button";
import { Pending } from "../Fields";
import { Callout } from "../Notices";
import { Rendered } from "../Rendered";

interface Props {
  session: string;
  answer: Answer<Excerpt>;
  readOn(start: number): Promise<Excerpt>;
  /** The footer, while no line is chosen. */
  children?: ComponentChildren;
}

const DEEPEST_HANG = 18;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function Lines({ session, answer, readOn, children }: Props) {
  const further = useSignal<Excerpt[]>([]);
  const pages = answer.result ? [answer.result, ...further.value] : [];
  const { path, note, next } = pages.at(-1) ?? {};

  const frame = useRef<HTMLDivElement>(null);
  const ends = useSignal<[from: number, to: number] | null>(null);
  const lines = () => [...(frame.current?.querySelectorAll<HTMLElement>(".line:not(.hunk)") ?? [])];
  const chosen = ends.value ? lines().slice(Math.min(...ends.value), Math.max(...ends.value) + 1) : [];
  useLayoutEffect(() => {
    for (const line of chosen) line.classList.add("chosen");
    return () => {
      for (const line of chosen) line.classList.remove("chosen");
    };
  }, [ends.value]);

  function onClick(event: MouseEvent) {
    const line = (event.target as Element).closest<HTMLElement>(".line:not(.hunk)");
    if (!line || getSelection()?.toString()) return;
    const at = lines().indexOf(line);
    ends.value = chosen.includes(line) ? null : [ends.value?.[0] ?? at, at];
  }

  function onKeyDown(event: KeyboardEvent) {
    const at = (ends.value?.[1] ?? -1) + (STEPS[event.key] ?? Number.NaN);
    const line = lines()[at];
    if (!line) return;
    event.preventDefault();
    ends.value = [event.shiftKey && ends.value ? ends.value[0] : at, at];
    line.scrollIntoView({ block: "nearest" });
  }

  function quote() {
    addToDraft(session, quotation(path ?? "", chosen));
    location.hash = sessionPath(session);
  }

  return (
    <>
      <section
        ref={frame}
        class="scroll lines"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys choose lines
        tabIndex={0}
        aria-label="Lines"
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        <Pending answer={answer} />
        {pages.map(({ html }, index) => (
          <Rendered key={index} class="excerpt" html={html} onShown={hangWrappedLines} />
        ))}
        {note && <Callout text={note} />}
        {next != null && (
          <Button class="more" action={async () => (further.value = [...further.value, await readOn(next)])}>
            Show more
          </Button>
        )}
        {pages[0]?.html.includes('class="line') && (
          <p class="hint">Tap a line to quote it, and another for a range.</p>
        )}
      </section>
      <footer>
        {chosen.length ? (
          <div class="composer">
            <Button class="primary" action={quote}>
              Quote {count(chosen.length, "line")}
            </Button>
            <Button icon="close" label="Choose none" action={() => (ends.value = null)} />
          </div>
        ) : (
          children
        )}
      </footer>
    </>
  );
}

/** What wraps goes on from under its own line's indent, so that the code keeps its shape on a phone. */
function hangWrappedLines(excerpt: HTMLElement): undefined {
  for (const line of excerpt.querySelectorAll<HTMLElement>(".line:not(.hunk)")) {
    const indent = line.textContent.replaceAll("\t", "    ").search(/\S/);
    line.style.setProperty("--hang", `${Math.min(indent + 2, DEEPEST_HANG)}ch`);
  }
}

function quotation(path: string, lines: HTMLElement[]): string {
  // A deleted line's number belongs to the old file.
  const kept = lines.filter((line) => !line.matches(".del"));
  const numbers = (kept.length ? kept : lines).flatMap((line) => line.dataset.n ?? []);
  const place = [...new Set([numbers[0], numbers.at(-1)])].join("-");
  const isDiff = lines.some((line) => line.matches(".add, .del"));
  const sign = (line: HTMLElement) => (line.matches(".add") ? "+" : line.matches(".del") ? "-" : " ");
  const rows = lines.map((line) => `> ${isDiff ? sign(line) : ""}${line.textContent.trimEnd()}\n`);
  return `In ${path}${place && `:${place}`}\n${rows.join("")}`;
}
