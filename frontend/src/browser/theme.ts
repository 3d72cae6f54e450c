import { computed, effect } from "@preact/signals";
import { prefersDark } from "./media";
import { stored } from "./storage";

export const theme = stored<"system" | "light" | "dark">("theme", "system");
export const dark = computed(() => (theme.value === "system" ? prefersDark.value : theme.value === "dark"));

export function followTheme(): void {
  const root = document.documentElement;
  effect(() => {
    root.dataset.theme = dark.value ? "dark" : "light";
    const page = getComputedStyle(root).getPropertyValue("--page");
    for (const bar of document.querySelectorAll("[name=theme-color]")) bar.setAttribute("content", page);
  });
}
