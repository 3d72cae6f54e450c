// Lets the app open with no connection, and takes its pushes. It stores only the files of a first load.
import { openTapped, showPush } from "./push";

declare const ASSETS: string[];
declare const VERSION: string;

const worker = self as unknown as ServiceWorkerGlobalScope;
const PATIENCE_MS = 2500;

async function install(): Promise<void> {
  const page = await fetch("/", { cache: "no-cache" });
  const html = await page.clone().text();
  // A Wi-Fi sign-in page, or a newer app, must not be stored beside these assets.
  if (!ASSETS.every((asset) => html.includes(asset))) throw new Error("This is not the app's page.");
  const cache = await caches.open(VERSION);
  await cache.addAll([...ASSETS, "/icon.svg"]);
  await cache.put("/", page);
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name !== VERSION) await caches.delete(name);
  await worker.clients.claim();
}

/** The server's page, so that a new app shows at once; the stored one if the server is slow or away. */
async function openPage(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const stored = await caches.match("/", { ignoreVary: true });
  if (!stored) return fresh;
  return Promise.race([
    // A tunnel answers 502 when nothing is behind it.
    fresh.then((page) => (page.status < 500 ? page : stored)).catch(() => stored),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, stored)),
  ]);
}

async function openFile(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("push", (event) => event.waitUntil(showPush(event.data)));
worker.addEventListener("notificationclick", (event) => event.waitUntil(openTapped(event.notification)));
worker.addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (event.request.mode === "navigate" && path === "/") event.respondWith(openPage(event.request));
  else if (ASSETS.includes(path) || path === "/icon.svg") event.respondWith(openFile(event.request));
});
