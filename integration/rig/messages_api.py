"""A scripted stand-in for the Anthropic Messages API (SSE), standard library only.

    api = MessagesAPI().start()
    api.script("run the tests", [tool("Bash", command="npm test")], [text("All green.")])

A script is chosen by its trigger appearing in the newest prompt (no match: "Done."). The step
played is the number of assistant messages after that prompt, so the server keeps no conversation
state and subagents, retries and rewinds need nothing special. A step is a list of blocks or an Error.
"""

from __future__ import annotations

import json
import re
import threading
import time
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def text(body: str, delay: float = 0, hold: float = 0) -> dict:
    """A text block: `delay` seconds between words, `hold` seconds before the block ends."""
    return {"type": "text", "text": body, "delay": delay, "hold": hold}


def thinking(body: str, delay: float = 0, hold: float = 0) -> dict:
    return {"type": "thinking", "text": body, "delay": delay, "hold": hold}


def tool(name: str, /, **arguments) -> dict:
    return {"type": "tool_use", "name": name, "input": arguments}


def pause(seconds: float) -> dict:
    """Silence on the open stream, between blocks."""
    return {"type": "pause", "seconds": seconds}


def gate(event: threading.Event) -> dict:
    """Silence on the open stream until the test sets `event`."""
    return {"type": "gate", "event": event}


@dataclass
class Error:
    status: int
    kind: str
    message: str
    headers: dict = field(default_factory=dict)


def message_text(message: dict) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(b["text"] for b in content if b.get("type") == "text")


def prompt_in(message: dict) -> str:
    """The newest words a person typed in a user message, or "" if it only carries tool results."""
    content = message["content"]
    texts = [content] if isinstance(content, str) else [b.get("text", "") for b in content]
    harness = ("<system-reminder>", "[Request interrupted", "[Image: source", "Tool loaded.")
    return next((t for t in reversed(texts) if t.strip() and not t.startswith(harness)), "")


def classify(body: dict) -> str:
    """Tell a main turn from the side requests Claude Code makes."""
    users = [m for m in body.get("messages", []) if m["role"] == "user"]
    last = message_text(users[-1]) if users else ""
    if not body.get("tools"):
        return "title" if '"title"' in json.dumps(body.get("output_config", {})) else "side"
    if "[SUGGESTION MODE" in last:
        return "suggestion"
    if "Respond with TEXT ONLY" in last:
        return "compact"
    if "stepped away" in last:
        return "recap"
    return "main"


class MessagesAPI:
    def __init__(self, port: int = 0):
        self.scripts: dict[str, tuple] = {}
        self.side = {
            "title": '{"title": "Shop checkout work"}',
            "suggestion": "",
            "compact": "<summary>We worked on the shop.</summary>",
            "recap": "We were fixing the checkout total. Next: run the tests.",
            "side": "OK",
        }
        self.server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self.server.api = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def start(self) -> MessagesAPI:
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self) -> None:
        self.server.shutdown()
        self.server.server_close()

    def script(self, trigger: str, *steps) -> None:
        self.scripts[trigger] = steps

    def step_for(self, body: dict, kind: str):
        if kind != "main":
            return [text(self.side[kind])]
        played = 0
        for message in reversed(body["messages"]):
            if message["role"] == "assistant":
                played += 1
            elif message["role"] == "user" and (prompt := prompt_in(message)):
                trigger = max((t for t in self.scripts if t in prompt), key=len, default=None)
                steps = self.scripts.get(trigger, ())
                return steps[played] if played < len(steps) else [text("Done.")]
        return [text("Done.")]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self._json(404, {})

    do_HEAD = do_GET

    def do_POST(self):
        api = self.server.api
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        path = self.path.split("?")[0]
        try:
            if path == "/v1/messages/count_tokens":
                self._json(200, {"input_tokens": 1000})
            elif path == "/v1/messages":
                self._play(body, api.step_for(body, classify(body)))
            else:
                self._json(404, {})
        except (BrokenPipeError, ConnectionResetError):
            pass  # the user pressed Esc

    def _json(self, status, value, headers=None):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, item in {"content-type": "application/json", **(headers or {})}.items():
            self.send_header(name, item)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _event(self, name, **fields):
        self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n".encode())

    def _play(self, body, step):
        if isinstance(step, Error):
            error = {"type": "error", "error": {"type": step.kind, "message": step.message}}
            self._json(step.status, error, step.headers)
            return
        usage = {
            "input_tokens": 1200,
            "cache_creation_input_tokens": 300,
            "cache_read_input_tokens": 18000,
            "output_tokens": 1,
        }
        message = {
            "id": "msg_" + uuid.uuid4().hex[:24],
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "stop_reason": None,
            "stop_sequence": None,
            "usage": usage,
        }
        if not body.get("stream"):
            content = [{"type": "text", "text": b["text"]} for b in step if b["type"] == "text"]
            self._json(200, {**message, "content": content, "stop_reason": "end_turn"})
            return
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self._event("message_start", message=message)
        index = 0
        for block in step:
            if block["type"] == "pause":
                time.sleep(block["seconds"])
            elif block["type"] == "gate":
                block["event"].wait(120)
            else:
                self._block(index, block)
                index += 1
        stop = "tool_use" if any(b["type"] == "tool_use" for b in step) else "end_turn"
        self._event(
            "message_delta", delta={"stop_reason": stop, "stop_sequence": None}, usage={"output_tokens": 42}
        )
        self._event("message_stop")

    def _block(self, index, block):
        kind = block["type"]

        def delta(**fields):
            self._event("content_block_delta", index=index, delta=fields)

        if kind == "tool_use":
            start = {"type": kind, "id": "toolu_" + uuid.uuid4().hex[:24], "name": block["name"], "input": {}}
            self._event("content_block_start", index=index, content_block=start)
            delta(type="input_json_delta", partial_json=json.dumps(block["input"]))
        else:
            self._event("content_block_start", index=index, content_block={"type": kind, kind: ""})
            for word in re.findall(r"\s*\S+\s*", block["text"]) if block["delay"] else [block["text"]]:
                delta(type=f"{kind}_delta", **{kind: word})
                time.sleep(block["delay"])
            if kind == "thinking":
                delta(type="signature_delta", signature="c2lnbmF0dXJl")
            time.sleep(block["hold"])
        self._event("content_block_stop", index=index)
