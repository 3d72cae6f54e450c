// This browser's push subscription, kept in step with the server's record of it.
import { signal } from "@preact/signals";
import { stored } from "../browser/storage";
import { call, onEachConnection } from "../connection/link";
import type { PushSettings } from "../wire";

export const canPush = "PushManager" in window && "serviceWorker" in navigator;
export const pushSettings = signal<PushSettings | null>(null);
/** Notifications were on, and the browser will not renew them without a tap. */
export const lapsed = signal(false);
/** Safari subscribes only straight from a tap, so all that it takes is fetched beforehand. */
export const prepared = signal<{ manager: PushManager; key: Uint8Array<ArrayBuffer> } | null>(null);

/** The endpoint that the server was last given; null while notifications are off. */
const given = stored<string | null>("push", null);

export async function refreshPush(): Promise<PushSettings> {
  pushSettings.value = await call("push.settings", {});
  return pushSettings.value;
}

/** Also drops a subscription that has ended, or that was made for another key. */
export async function preparePush(): Promise<void> {
  const [{ pushManager: manager }, answer] = await Promise.all([
    navigator.serviceWorker.ready,
    call("push.key", {}),
  ]);
  const key = Uint8Array.from(atob(answer.key.replace(/-/g, "+").replace(/_/g, "/")), (byte) =>
    byte.charCodeAt(0),
  );
  const held = await manager.getSubscription();
  const heldKey = new Uint8Array(held?.options.applicationServerKey ?? new ArrayBuffer(0));
  const ended = (await refreshPush()).outcome?.state === "gone";
  if (ended || heldKey.join() !== key.join()) await held?.unsubscribe();
  prepared.value = { manager, key };
}

export async function turnPushOn(): Promise<void> {
  const ready = prepared.peek();
  if (!ready) throw new Error("Not connected, so notifications stay off.");
  const subscription = await ready.manager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: ready.key,
  });
  const { endpoint } = subscription;
  if (endpoint !== given.peek() || !pushSettings.peek()?.subscribed) {
    const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
    await call("push.subscribe", { endpoint, p256dh, auth, origin: location.origin });
    given.value = endpoint;
    await refreshPush();
  }
  lapsed.value = false;
}

export async function turnPushOff(): Promise<void> {
  await call("push.unsubscribe", {});
  given.value = null;
  lapsed.value = false;
  await (await prepared.peek()?.manager.getSubscription())?.unsubscribe();
  await refreshPush();
}

/** iOS tells no one when a subscription changes, and Apple may go on accepting pushes for the old one. */
async function resyncPush(): Promise<void> {
  const { subscribed } = await refreshPush();
  if (!canPush || !(subscribed || given.peek())) return;
  await preparePush();
  const renewed = Notification.permission === "granted" ? turnPushOn() : Promise.reject();
  await renewed.catch(() => (lapsed.value = true));
}

export function followPush(): void {
  // If a call fails, the connection is going too, and the next one will try again.
  onEachConnection(() => resyncPush().catch(() => {}));
}
