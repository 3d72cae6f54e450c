// Keeps one socket open for as long as the page lives, and says how that is going.
import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals";
import type { Methods, Notifications, SessionList } from "../wire";
import { diagnose, PATIENCE_MS, type Trouble } from "./device";
import { Socket } from "./socket";

const REVOKED = 4401;
const LOCKED = 4423;
const HEARTBEAT_MS = 25_000;
const SLOW_CALL_MS = 3000;
const WAKE_PING_MS = 1500;
const LONGEST_RETRY_MS = 5000;

const socket = signal<Socket | null>(null);
const listeners = new EventTarget();
let opening: Socket | null = null;
let onListing: (listing: SessionList) => void;
let failures = 0;
let retry: number | undefined;

/** True once the sessions are current too, so that nothing is ever done on the strength of an old list. */
export const online = computed(() => socket.value !== null);
/** Why there is no connection; null while it is up, or has only just dropped. */
export const trouble = signal<Trouble | null>(null);
export const signedOut = computed(() => trouble.value === "unpaired" || trouble.value === "revoked");
export const lockedOut = computed(() => signedOut.value || trouble.value === "locked");
/** When the server last said anything. */
export const heardAt = signal<number | null>(null);

export function connect(): void {
  if (socket.peek()) return;
  const abandoned = opening;
  const attempt = new Socket({
    async opened() {
      const listing = await ask(attempt, "sessions.watch", {}).catch(() => attempt.close());
      if (!listing) return;
      clearTimeout(deadline);
      failures = 0;
      opening = null;
      batch(() => {
        onListing(listing as SessionList);
        trouble.value = null;
        socket.value = attempt;
      });
      heartbeat();
    },
    notified(method, detail) {
      heardAt.value = Date.now();
      listeners.dispatchEvent(new CustomEvent(method, { detail }));
    },
    closed(code) {
      clearTimeout(deadline);
      if (attempt !== opening && attempt !== socket.peek()) return;
      if (code === REVOKED) trouble.value = "revoked";
      if (code === LOCKED) trouble.value = "locked";
      if (attempt === opening) explainFailure();
      opening = socket.value = null;
      retry = setTimeout(connect, Math.min(200 * 2 ** failures++, LONGEST_RETRY_MS));
    },
  });
  const deadline = setTimeout(() => attempt.close(), PATIENCE_MS);
  opening = attempt;
  abandoned?.close();
  clearTimeout(retry);
}

async function explainFailure(): Promise<void> {
  const attempts = failures;
  const found = await diagnose();
  const recovered = socket.peek() || failures < attempts;
  const known = trouble.peek();
  // Losing the network must not take the lock's page away.
  const stands = known === "locked" ? found !== "unpaired" : known === "revoked" && found === "unpaired";
  if (!recovered && !stands) trouble.value = found;
}

async function ask(over: Socket, method: keyof Methods, params: object): Promise<unknown> {
  const result = await over.call(method, params);
  heardAt.value = Date.now();
  return result;
}

/** A socket can be dead and still read as open, above all after iOS has had the app in the background. */
function probe(patience: number): void {
  const probed = socket.peek();
  if (!probed) return;
  const deadline = setTimeout(() => probed.close(), patience);
  const settled = () => clearTimeout(deadline);
  ask(probed, "ping", {}).then(settled, settled);
}

/** It also keeps the app's lock open. */
function heartbeat(): void {
  if (!document.hidden) probe(PATIENCE_MS);
}

function wake(): void {
  if (document.hidden) return;
  failures = 0;
  probe(WAKE_PING_MS);
  connect();
}

export function stayConnected(): void {
  connect();
  // Besides answering, the server renews the cookie, which a socket cannot do.
  diagnose();
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("online", wake);
  addEventListener("offline", wake);
  setInterval(heartbeat, HEARTBEAT_MS);
}

export async function call<Name extends keyof Methods>(
  method: Name,
  params: Methods[Name]["params"],
): Promise<Methods[Name]["result"]> {
  const current = socket.peek();
  if (!current) throw new Error("Not connected, so nothing was sent.");
  const slow = setTimeout(probe, SLOW_CALL_MS, SLOW_CALL_MS);
  try {
    return (await ask(current, method, params)) as Methods[Name]["result"];
  } finally {
    clearTimeout(slow);
  }
}

/** For a call that may lock this device out, in which case the socket closes in place of an answer. */
export function callAndLeave<Name extends keyof Methods>(method: Name, params: Methods[Name]["params"]) {
  return call(method, params).catch((error) => {
    if (!lockedOut.peek()) throw error;
  });
}

/** Returns a function that stops listening. */
export function listen<Name extends keyof Notifications>(
  name: Name,
  handle: (event: Notifications[Name]) => void,
): () => void {
  const listener = (event: Event) => handle((event as CustomEvent).detail);
  listeners.addEventListener(name, listener);
  return () => listeners.removeEventListener(name, listener);
}

/** Takes the list of sessions that each connection begins with. */
export function receiveListings(receive: typeof onListing): void {
  onListing = receive;
}

/** Runs `start` now and on every new socket, since a watch ends with its socket. Returns a function that stops. */
export function onEachConnection(start: () => unknown): () => void {
  return effect(() => {
    if (socket.value) untracked(start);
  });
}

/** Sets `target` to a method's result, now and on each new connection. */
export function keepCurrent<Name extends "composer.settings" | "consents.watch" | "index.watch">(
  target: Signal<Methods[Name]["result"] | null>,
  method: Name,
): void {
  onEachConnection(async () => {
    // If the call fails, the connection is going too, and the next one will ask again.
    target.value = await call(method, {}).catch(() => target.peek());
  });
}
