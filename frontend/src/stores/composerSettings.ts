import { computed, signal } from "@preact/signals";
import { stored } from "../browser/storage";
import { keepCurrent } from "../connection/link";
import type { ComposerSettings } from "../wire";

export const composerSettings = signal<ComposerSettings | null>(null);
/** The quick actions that were pinned on this device. The config's come before them. */
export const pinnedActions = stored<string[]>("quick-actions", []);

export const quickActions = computed(() => [
  ...new Set([...(composerSettings.value?.quick_actions ?? []), ...pinnedActions.value]),
]);

export function followComposerSettings(): void {
  keepCurrent(composerSettings, "composer.settings");
}
