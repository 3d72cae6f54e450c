// What the app does about notifications while it runs: holds them, clears them, and follows a tap.
import { computed, effect } from "@preact/signals";
import { visible } from "../browser/visibility";
import { hosts } from "../connection/hosts";
import { call, online, signedOut } from "../connection/link";
import { pushSettings } from "./push";
import { sessions } from "./sessions";

const PRESENCE_MS = 10_000; // the server believes it for 15 s

const subscribed = computed(() => pushSettings.value?.subscribed);
/** A string, so that it changes only when the set does. */
const waiting = computed(() =>
  JSON.stringify((sessions.value ?? []).flatMap(({ id, status }) => (status === "blocked" ? id : [])).sort()),
);

async function closeAllBut(tags: string[]): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  for (const shown of (await registration?.getNotifications?.()) ?? []) {
    if (!tags.includes(shown.tag)) shown.close();
  }
}

export function followNotifications(): void {
  effect(() => {
    if (!online.value || !subscribed.value) return;
    const looking = visible.value;
    // With no connection, the server already takes it that no one is looking.
    const say = () => call("push.presence", { looking }).catch(() => {});
    say();
    const timer = looking ? setInterval(say, PRESENCE_MS) : undefined;
    return () => clearInterval(timer);
  });

  effect(() => {
    if (!online.value && !signedOut.value) return;
    const ids: string[] = JSON.parse(waiting.value);
    const unreachable = hosts.value.flatMap(({ name, state }) => (state === "online" ? [] : `${name}:`));
    // iOS refuses until notifications are allowed.
    navigator.setAppBadge?.(ids.length).catch(() => {});
    if (visible.value) closeAllBut([...ids, ...unreachable]);
  });

  navigator.serviceWorker?.addEventListener("message", ({ data }) => {
    location.hash = data.path;
  });
}
