import { signal } from "@preact/signals";
import { onEachConnection } from "../connection/link";

/** Whether the server has an app other than the one that is running. */
export const outdated = signal(false);

async function compare(): Promise<void> {
  const page = await (await fetch("/", { cache: "no-cache" })).text();
  // An asset's name holds a hash of its content.
  const assets = page.match(/\/assets\/[\w.-]+/g) ?? [];
  outdated.value = assets.some((asset) => !document.querySelector(`[src="${asset}"], [href="${asset}"]`));
}

/** An upgrade restarts the server, so a new connection is the time to look. */
export function followVersion(): void {
  // If the request fails, the connection is going too, and the next one will look again.
  onEachConnection(() => compare().catch(() => {}));
}
