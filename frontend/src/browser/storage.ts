// JSON in localStorage. Each record has a key of its own, so two tabs never overwrite each other's.
import { type Signal, signal } from "@preact/signals";

export function load<Value>(key: string): Value | null {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

export function loadAll<Value>(prefix: string): Value[] {
  return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) && load<Value>(key)) || []);
}

/** Stores a value, or removes the key for null. False if the browser has no room for it. */
export function save(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A signal that survives a reload. While it has its `initial` value, nothing is stored. */
export function stored<Value>(key: string, initial: Value): Signal<Value> {
  const kept = signal(load<Value>(key) ?? initial);
  kept.subscribe((value) => save(key, JSON.stringify(value) === JSON.stringify(initial) ? null : value));
  return kept;
}
