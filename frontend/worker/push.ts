// Shows every push, whatever it holds: Safari ends a subscription whose pushes show nothing.
const worker = self as unknown as ServiceWorkerGlobalScope;

function read(data: PushMessageData | null) {
  try {
    return Object(data?.json());
  } catch {
    return {};
  }
}

const text = (value: unknown) => (typeof value === "string" && value ? value : undefined);

export async function showPush(data: PushMessageData | null): Promise<void> {
  const { notification, app_badge: badge, receipt } = read(data);
  const options = {
    body: text(notification?.body) ?? "Open Farpane to see what is new.",
    tag: text(notification?.tag) ?? "farpane",
    renotify: true, // or one that replaces another is silent
    icon: "/icon-192.png",
    data: text(notification?.navigate)?.match(/#\/.*/)?.[0] ?? "#/",
  };
  await worker.registration.showNotification(text(notification?.title) ?? "Farpane", options);
  await Promise.allSettled([
    Number.isInteger(badge) && worker.navigator.setAppBadge?.(badge),
    text(receipt) && confirm(receipt),
  ]);
}

function confirm(receipt: string): Promise<Response> {
  return fetch("/rpc", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "push.confirm", params: { receipt } }),
  });
}

export async function openTapped(notification: Notification): Promise<void> {
  notification.close();
  const path: string = notification.data ?? "#/";
  const [open] = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  open?.postMessage({ path });
  await (open ? open.focus() : worker.clients.openWindow(`/${path}`));
}
