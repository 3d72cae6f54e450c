import { signal } from "@preact/signals";

const MINUTE = 60_000;
const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, MINUTE / 4);

/** "now", "5m", "3h" or "2d". A component that calls this stays current. */
export function age(at: number): string {
  const minutes = Math.floor((now.value - at) / MINUTE);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 60 / 24)}d`;
}

/** The time of day, with the date unless it is today's. */
export function moment(at: number): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}
