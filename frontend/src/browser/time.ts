import { signal } from "@preact/signals";

const MINUTE = 60_000;
const DAY = new Intl.DateTimeFormat([], { month: "short", day: "numeric" });
const MONTH = new Intl.DateTimeFormat([], { month: "short", year: "numeric" });
const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, MINUTE / 4);

/** "now", "5m", "3h", "2d" or a date. A component that calls this stays current. */
export function age(at: number): string {
  const minutes = Math.floor((now.value - at) / MINUTE);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  const hours = Math.floor(minutes / 60);
  if (hours < 24 * 7) return hours < 24 ? `${hours}h` : `${Math.floor(hours / 24)}d`;
  return (hours < 24 * 300 ? DAY : MONTH).format(at);
}

/** The time of day, with the date unless it is today's. */
export function moment(at: number): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}
