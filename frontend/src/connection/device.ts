// Pairing, and finding out why a socket was refused: a browser tells a page nothing about that.

// A VPN can take this long to wake.
export const PATIENCE_MS = 8000;

export type Trouble = "offline" | "unreachable" | "intercepted" | "refused" | "unpaired" | "revoked";

async function ask(path: string, init?: RequestInit): Promise<{ response: Response; message?: string }> {
  const response = await fetch(path, {
    ...init,
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return { response, message: isJson(response) ? (await response.json()).message : undefined };
}

function isJson(response: Response): boolean {
  return response.headers.get("content-type")?.includes("json") ?? false;
}

export async function diagnose(): Promise<Trouble> {
  try {
    const { response } = await ask("/device", { redirect: "manual" });
    if (response.status >= 500) return "unreachable";
    if (!isJson(response)) return "intercepted";
    if (response.status === 401) return "unpaired";
    return response.ok ? "unreachable" : "refused";
  } catch {
    return navigator.onLine ? "unreachable" : "offline";
  }
}

/** Trades a code for this browser's cookie. Returns what went wrong, if anything did. */
export async function redeem(code: string): Promise<string | null> {
  const answer = await ask("/pair", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ code }),
  }).catch(() => null);
  if (answer?.response.ok && isJson(answer.response)) return null;
  return answer?.message ?? "Farpane did not answer. Check that it is running, then try again.";
}
