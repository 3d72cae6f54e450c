// The browser's half of making and showing a passkey.
import { post } from "./device";

/** Passkeys need a secure page, and a name rather than an address. */
export const canUsePasskeys = "PublicKeyCredential" in window && !/^[\d.]+$|:/.test(location.hostname);

interface Challenge {
  challenge: string;
  passkey: string | null;
}

// Safari converts these to and from JSON by itself only since 18.4.
const decode = (text: string) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
const encode = (bytes: ArrayBuffer) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

async function prove(path: string, ask: (challenge: Challenge) => Promise<Credential | null>): Promise<void> {
  const asked = await post<Challenge>("/passkey/challenge", {});
  const credential = await ask(asked).catch(() => null);
  // Browsers do not say whether the user cancelled or has no passkey.
  if (!(credential instanceof PublicKeyCredential)) throw new Error("No passkey was given.");
  const response: Record<string, string> = {};
  for (const field in credential.response) {
    const value: unknown = Reflect.get(credential.response, field);
    if (value instanceof ArrayBuffer) response[field] = encode(value);
  }
  const { id, type } = credential;
  await post(path, { challenge: asked.challenge, credential: { id, rawId: id, type, response } });
}

export function addPasskey(device: { id: string; name: string }): Promise<void> {
  return prove("/passkey", ({ challenge }) =>
    navigator.credentials.create({
      publicKey: {
        challenge: decode(challenge),
        rp: { name: "Farpane" },
        user: { id: new TextEncoder().encode(device.id), name: device.name, displayName: device.name },
        pubKeyCredParams: [-7, -257].map((alg) => ({ type: "public-key", alg })), // ES256 and RS256
        authenticatorSelection: {
          residentKey: "required",
          requireResidentKey: true,
          userVerification: "required",
        },
      },
    }),
  );
}

/** Signs this browser in as the passkey's device, and unlocks it. */
export function showPasskey(): Promise<void> {
  return prove("/passkey/sign-in", ({ challenge, passkey }) =>
    navigator.credentials.get({
      publicKey: {
        challenge: decode(challenge),
        allowCredentials: passkey ? [{ type: "public-key", id: decode(passkey) }] : [],
        userVerification: "required",
      },
    }),
  );
}
