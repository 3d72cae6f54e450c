import { computed } from "@preact/signals";
import type { Methods, Notifications } from "../wire";
import { cutOff, inReach } from "./hosts";
import { call, listen } from "./link";
import { Refusal } from "./socket";

type Subject = "conversation" | "screen" | "activity";

interface Watcher<Name extends Subject> {
  /** The state when the watch began, and again after each reconnection, the app's or its machine's. */
  snapshot(state: Methods[`${Name}.watch`]["result"]): unknown;
  changed(event: Notifications[`${Name}.changed`]): void;
  refused?(message: string): void;
}

/** Follows one conversation, screen or turn across reconnections. Returns a function that stops. */
export function watch<Name extends Subject>(subject: Name, id: string, watcher: Watcher<Name>): () => void {
  const key = subject === "conversation" ? "conversation" : "session";
  const params = { [key]: id } as never;
  let wanted = true;
  const reachable = computed(() => inReach(id));

  const stopListening = listen(`${subject}.changed`, (event) => {
    // What a machine sends on its way back is in the snapshot too, and that keeps the reader's place.
    if (Reflect.get(event, key) === id && reachable.peek()) watcher.changed(event);
  });
  const stopStarting = reachable.subscribe(async (now) => {
    if (!now) return;
    try {
      const state = await call(`${subject}.watch`, params);
      if (wanted) await watcher.snapshot(state);
    } catch (error) {
      if (wanted && error instanceof Refusal && !cutOff(error)) watcher.refused?.(error.message);
    }
  });

  return () => {
    wanted = false;
    stopListening();
    stopStarting();
    // With no connection there is no watch left to end.
    call(`${subject}.unwatch`, params).catch(() => {});
  };
}
