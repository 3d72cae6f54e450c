import { signal } from "@preact/signals";
import { keepCurrent, listen } from "../connection/link";
import type { ConsentRequests } from "../wire";

/** Clients that are asking to use the connector, and the folders that they would get. */
export const consents = signal<ConsentRequests | null>(null);

export function followConsents(): void {
  listen("consents.changed", (waiting) => (consents.value = waiting));
  keepCurrent(consents, "consents.watch");
}
