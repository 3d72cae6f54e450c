import { type ReadonlySignal, signal } from "@preact/signals";

function matches(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const matching = signal(media.matches);
  media.addEventListener("change", () => (matching.value = media.matches));
  return matching;
}

export const prefersDark = matches("(prefers-color-scheme: dark)");
export const roomForTwoPanes = matches("(min-width: 46rem)");
// No browser says whether a keyboard is a real one. A mouse or trackpad is the best sign.
export const atDesk = matches("(hover: hover) and (pointer: fine)");
