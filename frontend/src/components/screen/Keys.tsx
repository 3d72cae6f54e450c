import { useRef } from "preact/hooks";
import { call } from "../../connection/link";
import { complain } from "../../stores/toast";
import type { PressParams, Session } from "../../wire";
import { isComposing } from "../TextArea";
import { useTapGuard } from "../tapGuard";

type Key = PressParams["key"];

const MAIN: Key[] = ["escape", "tab", "left", "up", "down", "right", "enter"];
const MORE: Key[] = [
  ...(["1", "2", "3", "4", "shift+tab", "space", "backspace", "ctrl+c", "ctrl+o", "ctrl+end"] as const),
  ...(["5", "6", "7", "8", "9", "0", "pageup", "pagedown", "home", "end", "ctrl+a", "ctrl+b"] as const),
  ...(["ctrl+d", "ctrl+e", "ctrl+k", "ctrl+l", "ctrl+r", "ctrl+s", "ctrl+t", "ctrl+u", "ctrl+x"] as const),
];
const ARROWS: Partial<Record<Key, string>> = { left: "←", up: "↑", down: "↓", right: "→" };
const NAMES: Partial<Record<Key, string>> = { escape: "Esc", pageup: "PgUp", pagedown: "PgDn" };

const nameOf = (key: Key) => NAMES[key] ?? key.replace(/\b\w/g, (letter) => letter.toUpperCase());

/** The key bar, and a line to type on. What is typed lives in the input alone, and is stored nowhere. */
export function Keys({ session }: { session: Session }) {
  const seen = { session: session.id, dialog: session.dialog?.id ?? null };
  const guard = useTapGuard(String(seen.dialog));
  const line = useRef<HTMLInputElement>(null);
  const press = (key: Key) => call("screen.press", { ...seen, key }).catch(complain);

  function type() {
    const input = line.current;
    const text = input?.value;
    if (!text) return;
    input.value = "";
    call("screen.type", { ...seen, text }).catch((error) => {
      complain(error);
      input.value = text + input.value;
    });
  }
  const typing = guard(type);

  // Arrows answer nothing, so they need not rest between one screen and the next.
  const button = (key: Key) => (
    <button
      key={key}
      type="button"
      aria-label={nameOf(key)}
      {...(ARROWS[key] ? { onClick: () => press(key) } : guard(() => press(key)))}
    >
      {ARROWS[key] ?? nameOf(key)}
    </button>
  );

  return (
    <div class="keys">
      <div class="more-keys">{MORE.map(button)}</div>
      <div class="main-keys">{MAIN.map(button)}</div>
      <div class="type-line">
        <input
          ref={line}
          aria-label="Text to type"
          placeholder="Text to type"
          autocomplete="off"
          autocapitalize="off"
          autocorrect="off"
          spellcheck={false}
          onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && !typing.disabled && type()}
        />
        <button type="button" {...typing}>
          Type
        </button>
      </div>
    </div>
  );
}
