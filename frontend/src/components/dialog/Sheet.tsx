import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Dialog, Session } from "../../wire";
import { Icon } from "../Icon";
import { Machine } from "../Machine";
import { DialogBody } from "./DialogBody";

// A sheet does not take the composer from someone who is typing, dictating or attaching.
const COMPOSING = "textarea:focus:not(:placeholder-shown), .recorder, footer dialog";

/** A dialog, raised over the composer or lowered to a bar above it. */
export function Sheet({ session, dialog, editing }: { session: Session; dialog: Dialog; editing: boolean }) {
  const lowered = useSignal(document.querySelector(COMPOSING) !== null);
  const showing = useShowing(dialog);
  const sheet = useRef<HTMLElement>(null);
  const [titleId, originId] = [useId(), useId()];

  useLayoutEffect(() => {
    if (editing) lowered.value = true;
  }, [editing]);
  // The sheet itself, never an option: a stray Enter must answer nothing.
  useLayoutEffect(() => {
    if (!lowered.peek()) sheet.current?.focus({ preventScroll: true });
  }, [showing]);

  const origin = [dialog.subagent && `From the ${dialog.subagent} agent`, dialog.position].filter(Boolean);
  return (
    <section
      ref={sheet}
      class={`sheet ${dialog.kind} ${lowered.value ? "lowered" : "raised"}`}
      role="dialog"
      aria-labelledby={titleId}
      aria-describedby={originId}
      tabIndex={-1}
    >
      <header>
        <div class="titles">
          <p id={originId}>
            <Machine host={session.host} />
            {["Needs you", ...origin].join(" · ")}
          </p>
          <h2 id={titleId}>{dialog.title}</h2>
        </div>
        <button
          type="button"
          class="round"
          aria-label={lowered.value ? "Raise the sheet" : "Lower the sheet"}
          onClick={() => (lowered.value = !lowered.value)}
        >
          <Icon name={lowered.value ? "up" : "down"} />
        </button>
      </header>
      <DialogBody key={showing} session={session} dialog={dialog} lowered={lowered.value} />
    </section>
  );
}

/** Names what the user sees as one dialog: its id changes with each check box, or each key on a raw screen. */
function useShowing(dialog: Dialog): string {
  const shown = useRef({ dialog, showing: dialog.id });
  const { dialog: previous, showing } = shown.current;
  shown.current = { dialog, showing: continues(previous, dialog) ? showing : dialog.id };
  return shown.current.showing;
}

function continues(previous: Dialog, next: Dialog): boolean {
  if (previous.id === next.id || previous.options.length + next.options.length === 0) return true;
  const boxes = ({ options }: Dialog) => options.filter((option) => option.effect === "toggle");
  const ticks = (dialog: Dialog) => String(dialog.options.map((option) => option.checked));
  return (
    previous.title === next.title &&
    previous.question === next.question &&
    boxes(previous).length > 0 &&
    boxes(next).length > 0 &&
    ticks(previous) !== ticks(next)
  );
}
