// Where the user is. An address is #/PAGE, #/PAGE/ID or #/PAGE/ID/PART, and may end in a query.
import { computed, signal } from "@preact/signals";

type Query = Record<string, string | number | null | undefined>;

function path(parts: string[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${parts.map(encodeURIComponent).join("/")}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const LIST_PATH = "#/";
export const SETTINGS_PATH = "#/settings";
export const newSessionPath = (cwd?: string, host?: string | null) => path(["new"], { cwd, host });
export const historyPath = (query?: { words?: string; project?: string | null; host?: string | null }) =>
  path(["history"], query);
export const conversationPath = (id: string, hit?: Query) => path(["conversation", id], hit);
export const sessionPath = (id: string) => path(["session", id]);
export const screenPath = (id: string) => path(["session", id, "screen"]);
export const changesPath = (id: string) => path(["session", id, "changes"]);
export const diffPath = (id: string, file: string) => path(["session", id, "diff"], { file });
export const filePath = (id: string, file?: string) => path(["session", id, "file"], { file });

const hash = signal(location.hash || LIST_PATH);

export const route = computed(() => {
  const [location = "", query] = hash.value.split("?");
  // Unlike decodeURIComponent, this does not throw on a mangled link.
  const parts = location.split("/").map((part) => new URLSearchParams(`_=${part}`).get("_"));
  const [, page, id, part] = parts;
  return { page, id, part, query: new URLSearchParams(query) };
});

/** The session that the page is about. */
export const openSession = computed(() => (route.value.page === "session" && route.value.id) || null);

addEventListener("hashchange", () => {
  if (!history.state) history.replaceState({ from: hash.value }, "");
  hash.value = location.hash || LIST_PATH;
});

/** Shows `path` in this page's place, so that Back still leads where it did. */
export function goAcross(path: string): void {
  history.replaceState(history.state ?? {}, "", path);
  hash.value = path;
}

/** Goes up to `path`, by the browser's own Back if that leads there, so that history does not pile up. */
export function goUp(path: string): void {
  const from: string | undefined = history.state?.from;
  if (from === path || from?.startsWith(`${path}?`)) {
    history.back();
  } else {
    history.replaceState({}, "", path);
    hash.value = path;
  }
}
