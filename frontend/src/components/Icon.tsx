const PATHS = {
  back: "m15 5-7 7 7 7",
  next: "m9.5 6 6 6-6 6",
  down: "m6 9.5 6 6 6-6",
  up: "m6 14.5 6-6 6 6",
  send: "M12 19V5m-6 6 6-6 6 6",
  stop: "M8 8h8v8H8z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6.5 6.5 11 11m0-11-11 11",
  screen:
    "M6 4.5h12a3 3 0 0 1 3 3v9a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3v-9a3 3 0 0 1 3-3zm1.5 5 3 2.5-3 2.5m5.5.5h3.5",
  controls:
    "M4 8h8m5 0h3M4 16h3m5 0h8M12 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0m-5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0",
  unlocked:
    "M7 11h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2zm1.5 0V7.5a3.5 3.5 0 0 1 6.7-1.4",
  alert: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4.5V13m0 3.4v.1",
  pencil: "m5 19 1-4.5 9.5-9.5a2.4 2.4 0 0 1 3.5 3.5L9.5 18z",
  chat: "M8 4.5h8a5 5 0 0 1 5 5v3a5 5 0 0 1-5 5h-6L6 21v-3.9a5 5 0 0 1-3-4.6v-3a5 5 0 0 1 5-5",
  enlarge: "M14 5h5v5m0-5-5.5 5.5M10 19H5v-5m0 5 5.5-5.5",
  shrink: "M19 10h-5V5m0 5 5.5-5.5M5 14h5v5m0-5-5.5 5.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
