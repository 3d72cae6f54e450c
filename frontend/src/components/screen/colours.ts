import type { CSSProperties } from "preact";
import type { Run } from "../../wire";

const BASIC = [
  ...["#3a3d46", "#f2777a", "#7fcf8b", "#e8c468", "#7aa2f7", "#c79bf0", "#6fcfd8", "#d0d3da"],
  ...["#858a97", "#ff9496", "#9be3a5", "#f7da8a", "#9dbcff", "#dcb8ff", "#93e4eb", "#ffffff"],
];

/** xterm's palette: 16 basic colours, a 6×6×6 cube, then 24 greys. */
function css(colour: Run["fg"]): string | undefined {
  // Another machine may have sent it, and a background can name an address.
  if (typeof colour !== "number") return colour?.match(/^#[\da-f]{6}$/i)?.[0];
  if (colour < 16) return BASIC[colour];
  const level = (place: number) => {
    if (colour >= 232) return 8 + 10 * (colour - 232);
    const step = Math.floor((colour - 16) / place) % 6;
    return step && 55 + 40 * step;
  };
  return `rgb(${[36, 6, 1].map(level)})`;
}

export function styleOf(run: Run): CSSProperties {
  const [ink, paper] = [css(run.fg), css(run.bg)];
  return {
    color: run.reverse ? (paper ?? "var(--terminal)") : ink,
    background: run.reverse ? (ink ?? "var(--terminal-text)") : paper,
    fontWeight: run.bold ? 700 : undefined,
    fontStyle: run.italic ? "italic" : undefined,
    opacity: run.dim ? 0.6 : undefined,
    textDecoration: [run.underline && "underline", run.strike && "line-through"].filter(Boolean).join(" "),
  };
}
