"""A machine that says whatever a test tells it to. The real `farpane rpc --stdio` leads to it."""

import contextlib
import json
import secrets
import socketserver
import threading

import msgspec

from farpane.local_socket import NAME
from farpane.wire.hosts import PROTOCOL
from farpane.wire.sessions import Session
from integration.rig.desk import Desk


def session(id, **fields):
    plain = Session(id, "claude", "Claude Code", "tmux", "%0", "/shop", "shop", "", "idle", 0, None, None)
    return msgspec.to_builtins(plain) | fields


class ScriptedMachine(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self):
        self.desk = Desk()
        self.env = self.desk.env | {"FARPANE_HOME": str(self.desk.root)}
        super().__init__(str(self.desk.root / NAME), _Conversation)
        self.heard = []
        self.writer = None  # to the newest link
        self.results = {
            "hosts.greet": {"protocol": PROTOCOL, "version": "1", "instance": secrets.token_hex()},
            "messages.watch": {"messages": []},
            "occasions.watch": {"occasions": []},
            "sessions.watch": {"sessions": [], "backends": []},
            "ping": {},
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exc):
        self.shutdown()
        self.server_close()
        self.desk.__exit__()

    def write(self, line):
        self.writer.write(line + b"\n")

    def tell(self, method, params, **more):
        self.write(_frame(method=method, params=params, **more))


def _frame(**members):
    return json.dumps({"jsonrpc": "2.0", **members}).encode()


class _Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        machine = self.server
        machine.writer = self.wfile
        with contextlib.suppress(OSError):
            for line in self.rfile:
                machine.heard.append(request := json.loads(line))
                if (result := machine.results.get(request.get("method"))) is None:
                    outcome = {"error": {"message": "No such method.", "data": {"reason": "unknown_method"}}}
                else:
                    outcome = {"result": result}
                self.wfile.write(_frame(id=request.get("id"), **outcome) + b"\n")
