import { signal } from "@preact/signals";
import { keepCurrent, listen } from "../connection/link";
import type { IndexProgress } from "../wire";

let following = false;

/** Followed from the first time that a page shows it. */
export const indexProgress = signal<IndexProgress | null>(null, {
  watched() {
    if (following) return;
    following = true;
    listen("index.changed", (progress) => (indexProgress.value = progress));
    keepCurrent(indexProgress, "index.watch");
  },
});
