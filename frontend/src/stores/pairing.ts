import { signal } from "@preact/signals";
import { LIST_PATH } from "../browser/route";
import { redeem } from "../connection/device";
import { connect } from "../connection/link";

export const pairingError = signal<string | null>(null);

export async function pair(code: string): Promise<void> {
  pairingError.value = await redeem(code);
  connect();
}

/** Pairs if the address is a pairing link, and takes the secret out of the address and the history. */
export async function pairFromAddress(): Promise<void> {
  const secret = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!secret) return;
  history.replaceState(null, "", LIST_PATH);
  await pair(secret);
}
