import { signal } from "@preact/signals";
import { LIST_PATH } from "../browser/route";
import { post } from "../connection/device";
import { connect } from "../connection/link";
import { showPasskey } from "../connection/passkey";

export const pairingError = signal<string | null>(null);

async function enter(attempt: Promise<unknown>): Promise<void> {
  pairingError.value = await attempt.then(
    () => null,
    (error: Error) => error.message,
  );
  connect();
}

export const pair = (code: string) => enter(post("/pair", { code }));
export const signInByPasskey = () => enter(showPasskey());

/** Pairs if the address is a pairing link, and takes the secret out of the address and the history. */
export async function pairFromAddress(): Promise<void> {
  const secret = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!secret) return;
  history.replaceState(null, "", LIST_PATH);
  await pair(secret);
}
