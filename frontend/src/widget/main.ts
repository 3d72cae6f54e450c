// The connector's diff, in an MCP Apps host's frame. The server draws it; this only speaks to the host.
import "./widget.css";

interface HostContext {
  theme?: "light" | "dark";
}

interface ToolResult {
  content?: { text?: string }[];
  structuredContent?: { html?: string };
}

interface Message {
  id?: number | string;
  method?: string;
  params?: HostContext & ToolResult;
  result?: { hostContext?: HostContext };
}

const root = document.documentElement;
const send = (message: object) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function follow(host?: HostContext): void {
  if (host?.theme) root.dataset.theme = host.theme;
}

function show({ content, structuredContent }: ToolResult): void {
  if (structuredContent?.html) document.body.innerHTML = structuredContent.html;
  else document.body.textContent = content?.[0]?.text ?? "";
}

function reportSize(): void {
  const height = Math.ceil(root.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

addEventListener("message", ({ source, data }: MessageEvent<Message>) => {
  if (source !== parent) return;
  const { id, method, params = {}, result } = data;
  if (result) {
    follow(result.hostContext);
    send({ method: "ui/notifications/initialized" });
    new ResizeObserver(reportSize).observe(root);
  } else if (method === "ui/notifications/tool-result") show(params);
  else if (method === "ui/notifications/host-context-changed") follow(params);
  else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
});

follow({ theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light" });
send({
  id: 1,
  method: "ui/initialize",
  params: { protocolVersion: "2026-01-26", appInfo: { name: "Farpane", version: "1" }, appCapabilities: {} },
});
