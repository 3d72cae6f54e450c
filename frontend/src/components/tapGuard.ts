// Keeps a tap that was meant for one thing from landing on the thing that took its place.
import { useRef } from "preact/hooks";
import { online } from "../connection/link";
import { useSettled } from "./settled";

// Longer than the gap in a double tap, and shorter than it takes to read a dialog.
export const SETTLE_MS = 500;

export interface TapProps {
  disabled: boolean;
  onPointerDown(): void;
  onClick(event: MouseEvent): void;
}

export type TapGuard = (act: () => void) => TapProps;

/**
 * Returns a function that gives a button its handlers. The buttons rest for a moment whenever `subject`
 * changes. A tap runs the action that its button had when the finger came down, and only for the same subject.
 */
export function useTapGuard(subject: string): TapGuard {
  const pressed = useRef<{ subject: string; act(): void } | null>(null);
  const ready = useSettled(`${online.value} ${subject}`, SETTLE_MS) && online.value;
  return (act) => ({
    disabled: !ready,
    onPointerDown() {
      pressed.current = ready ? { subject, act } : null;
    },
    onClick(event) {
      const byKeyboard = event.detail === 0;
      if (byKeyboard) act();
      else if (pressed.current?.subject === subject) pressed.current.act();
      pressed.current = null;
    },
  });
}
