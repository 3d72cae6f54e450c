import { vibrate } from "../browser/haptics";
import { tell } from "./toast";

/** navigator.clipboard is missing on plain http, and WebKit copies only while something is selected. */
export function copy(text: string): void {
  const focused = document.activeElement as HTMLElement | null;
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.className = "unseen";
  // Everything outside a modal dialog is inert.
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  focused?.focus({ preventScroll: true });
  tell(copied ? "Copied" : "This browser would not copy it.", !copied);
  vibrate("done");
}
