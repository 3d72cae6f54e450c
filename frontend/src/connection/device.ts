// Pairing, and finding out why a socket was refused: a browser tells a page nothing about that.

// A VPN can take this long to wake.
export const PATIENCE_MS = 8000;

export type Trouble =
  "offline" | "unreachable" | "intercepted" | "refused" | "unpaired" | "revoked" | "locked";

async function ask(path: string, init?: RequestInit) {
  const response = await fetch(path, {
    ...init,
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const isJson = response.headers.get("content-type")?.includes("json");
  const json: { message?: string } | null = isJson ? await response.json() : null;
  return { response, json };
}

export async function diagnose(): Promise<Trouble> {
  try {
    const { response, json } = await ask("/device", { redirect: "manual" });
    if (response.status >= 500) return "unreachable";
    if (!json) return "intercepted";
    if (response.status === 401) return "unpaired";
    if (response.status === 423) return "locked";
    return response.ok ? "unreachable" : "refused";
  } catch {
    return navigator.onLine ? "unreachable" : "offline";
  }
}

/** Posts JSON and returns the answer. A failure's message is a sentence for the user. */
export async function post<Result>(path: string, body: object): Promise<Result> {
  const answer = await ask(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => null);
  if (answer?.response.ok && answer.json) return answer.json as Result;
  throw new Error(
    answer?.json?.message ?? "Farpane did not answer. Check that it is running, then try again.",
  );
}
