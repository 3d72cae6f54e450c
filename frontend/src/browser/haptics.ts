import { stored } from "./storage";

const PATTERNS = { done: 12, attention: [30, 70, 30] };

/** iOS gives a page no way to vibrate. */
export const canVibrate = "vibrate" in navigator;
export const haptics = stored("haptics", true);

export function vibrate(feel: keyof typeof PATTERNS): void {
  if (canVibrate && haptics.peek()) navigator.vibrate(PATTERNS[feel]);
}
