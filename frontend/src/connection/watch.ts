import type { Methods, Notifications } from "../wire";
import { call, listen, onEachConnection } from "./link";
import { Refusal } from "./socket";

type Subject = "conversation" | "screen" | "activity";

interface Watcher<Name extends Subject> {
  /** The state when the watch began, and again after each reconnection. */
  snapshot(state: Methods[`${Name}.watch`]["result"]): unknown;
  changed(event: Notifications[`${Name}.changed`]): void;
  refused?(message: string): void;
}

/** Follows one conversation, screen or turn across reconnections. Returns a function that stops. */
export function watch<Name extends Subject>(subject: Name, id: string, watcher: Watcher<Name>): () => void {
  const key = subject === "conversation" ? "conversation" : "session";
  const params = { [key]: id } as never;
  let wanted = true;

  const stopListening = listen(`${subject}.changed`, (event) => {
    if (Reflect.get(event, key) === id) watcher.changed(event);
  });
  const stopStarting = onEachConnection(async () => {
    try {
      const state = await call(`${subject}.watch`, params);
      if (wanted) await watcher.snapshot(state);
    } catch (error) {
      if (wanted && error instanceof Refusal) watcher.refused?.(error.message);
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
