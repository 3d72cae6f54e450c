import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { atDesk } from "../browser/media";

interface Props {
  text: Signal<string>;
  label: string;
  placeholder?: string;
  /** Takes the focus when it appears. */
  focused?: boolean;
  onSubmit(): void;
  /** Buttons inside the field's trailing edge. */
  children?: ComponentChildren;
}

/** Whether a key belongs to an input method. Safari sends its closing Enter after `compositionend`, as 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** A field that grows with its text. Enter submits at a desk, and starts a new line on a phone. */
export function TextArea({ text, label, placeholder = label, focused, onSubmit, children }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focused) field.current?.focus();
  }, [focused]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    if (!atDesk.value && !event.metaKey && !event.ctrlKey) return;
    event.preventDefault();
    onSubmit();
  }

  return (
    <div class="text-area" data-text={text.value}>
      <textarea
        ref={field}
        rows={1}
        aria-label={label}
        placeholder={placeholder}
        value={text.value}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
        onKeyDown={onKeyDown}
      />
      {children}
    </div>
  );
}
