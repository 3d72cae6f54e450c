"""What the stand-ins for the agents' model APIs share: scripts, and a loopback server that streams them.

A script is chosen by its trigger appearing in the newest prompt (no match: "Done."). The step
played is the number of model responses after that prompt, so the server keeps no conversation
state and subagents, retries and rewinds need nothing special. A step is a list of blocks or an Error.
"""

import contextlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def text(body: str, delay: float = 0, hold: float = 0) -> dict:
    """A text block: `delay` seconds between words, `hold` seconds before the block ends."""
    return {"type": "text", "text": body, "delay": delay, "hold": hold}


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


def paced(step):
    """The blocks of a step that say something, each when the silence before it is over."""
    for block in step:
        if block["type"] == "pause":
            time.sleep(block["seconds"])
        elif block["type"] == "gate":
            block["event"].wait(120)
        else:
            yield block


def deltas(block):
    """A block's text, in the pieces and at the pace that it asks for."""
    for word in re.findall(r"\s*\S+\s*", block["text"]) if block["delay"] else [block["text"]]:
        yield word
        time.sleep(block["delay"])
    time.sleep(block["hold"])


class ScriptedAPI:
    def __init__(self, handler, port):
        self.scripts: dict[str, tuple] = {}
        self.server = ThreadingHTTPServer(("127.0.0.1", port), handler)
        self.server.api = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def start(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self) -> None:
        self.server.shutdown()
        self.server.server_close()

    def script(self, trigger: str, *steps) -> None:
        self.scripts[trigger] = steps

    def step(self, prompt: str, played: int):
        trigger = max((t for t in self.scripts if t in prompt), key=len, default=None)
        steps = self.scripts.get(trigger, ())
        return steps[played] if played < len(steps) else [text("Done.")]


class Handler(BaseHTTPRequestHandler):
    """Subclasses give `answer(path, body)`."""

    def log_message(self, *args):
        pass

    def do_GET(self):
        self.send_json(404, {})

    do_HEAD = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):  # the user pressed Esc
            self.answer(self.path.split("?")[0], body)

    def send_json(self, status, value, headers=None):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, item in {"content-type": "application/json", **(headers or {})}.items():
            self.send_header(name, item)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def refuse(self, error):
        body = {"type": "error", "error": {"type": error.kind, "message": error.message}}
        self.send_json(error.status, body, error.headers)

    def open_stream(self):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()

    def event(self, name, **fields):
        self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n".encode())
