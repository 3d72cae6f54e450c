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
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5l5 5",
  settings: "M8 4.5h8l4.5 7.5-4.5 7.5H8L3.5 12zM12 9a3 3 0 1 0 .01 0",
  folder: "M3 7a2 2 0 0 1 2-2h4l2.5 3H19a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  file: "M14 3H8a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h9a2 2 0 0 0 2-2V8zm0 0v5h5",
  changes: "M12 4v10M7 9h10M7 19h10",
  star: "m12 4 2.5 5.2 5.6.8-4.1 4 1 5.6-5-2.7-5 2.7 1-5.6-4.1-4 5.6-.8z",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-3.5 5a6.5 6.5 0 0 0 13 0M12 17.5V21",
  photo:
    "M6 4.5h12a3 3 0 0 1 3 3v9a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3v-9a3 3 0 0 1 3-3M3.5 17l5-5 7 7m-2-2 3-3 4 3M15.5 9v.1",
  slash: "M15 4 9 20",
  at: "M16 12a4 4 0 1 0-8 0 4 4 0 0 0 8 0v1.5c0 3 5 3 5-1.5a9 9 0 1 0-4 7.5",
  home: "M4 11l8-7 8 7v9H4z",
  machine: "M3.5 5h17v11h-17zM8 20h8",
  refresh: "M19 12a7 7 0 1 1-2.5-5.4L19 9m0-5v5h-5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
