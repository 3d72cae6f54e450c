// Where the user is: #/ is the list, #/session/ID a conversation and #/session/ID/screen its screen.
import { computed, signal } from "@preact/signals";

export const LIST_PATH = "#/";
export const sessionPath = (id: string) => `#/session/${encodeURIComponent(id)}`;
export const screenPath = (id: string) => `${sessionPath(id)}/screen`;

const hash = signal(location.hash || LIST_PATH);

export const route = computed(() => {
  const [, id, screen] = hash.value.match(/^#\/session\/([^/]+)(\/screen)?$/) ?? [];
  // Unlike decodeURIComponent, this does not throw on a mangled link.
  return { session: new URLSearchParams(id && `id=${id}`).get("id"), screen: Boolean(screen) };
});

addEventListener("hashchange", () => {
  if (!history.state) history.replaceState({ from: hash.value }, "");
  hash.value = location.hash || LIST_PATH;
});

/** Goes up to `path`, by the browser's own Back if that leads there, so that history does not pile up. */
export function goUp(path: string): void {
  if (history.state?.from === path) {
    history.back();
  } else {
    history.replaceState(null, "", path);
    hash.value = path;
  }
}
