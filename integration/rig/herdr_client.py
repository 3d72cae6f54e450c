"""The rig's own way to herdr's socket, and sockets to stand in its place."""

import contextlib
import json
import select
import socket
import socketserver
import threading
import time

READS = {"pane.list", "pane.get", "pane.process_info", "pane.read"}


class HerdrError(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message


def send(address, method, params):
    """The connection, with the request written to it."""
    line = json.dumps({"id": "rig", "method": method, "params": params}).encode() + b"\n"
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(str(address))
        connection.sendall(line)
    except OSError:
        connection.close()
        raise
    return connection


def result_of(line):
    reply = json.loads(line)
    if "error" in reply:
        raise HerdrError(**reply["error"])
    return reply["result"]


def call(address, method, params):
    with send(address, method, params) as connection, connection.makefile("rb") as lines:
        return result_of(lines.readline())


class Socket(socketserver.ThreadingUnixStreamServer):
    """A socket in herdr's place. `serve(request line, file to write to)` deals with each connection."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address, serve):
        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError):
                    if line := self.rfile.readline():
                        serve(line, self.wfile)

        super().__init__(str(address), Handler)
        self.address = address
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *exc):
        self.shutdown()
        self.server_close()


class Tap(Socket):
    """Stands between Farpane and herdr, and keeps `requests` and `events`: (perf_counter, pane id, status).

    herdr serves each subscriber from a 100 ms loop of its own, so a second subscriber would hear of a change
    up to 100 ms before or after Farpane does.

    with Tap(desk) as tap, Server(desk, env={"FARPANE_HERDR_SOCKETS": tap.address}) as server:
    """

    def __init__(self, desk):
        self.events, self.requests = [], []
        self._herdr = desk.herdr_socket
        super().__init__(desk.root / "tap.sock", self._relay)

    def _relay(self, line, back):
        request = json.loads(line)
        self.requests.append(request)
        method, params = request["method"], request["params"]
        with contextlib.ExitStack() as stack:
            onward = [stack.enter_context(send(self._herdr, method, params))]
            # Among threads we are slow to write, and herdr sleeps. That is not Farpane's delay: ask again.
            while method in READS and len(onward) < 6 and not select.select(onward, [], [], 0.003)[0]:
                onward.append(stack.enter_context(send(self._herdr, method, params)))
            first = select.select(onward, [], [])[0][0]
            for reply in stack.enter_context(first.makefile("rb")):
                if method == "events.subscribe":
                    self._note(time.perf_counter(), json.loads(reply))
                back.write(reply)

    def _note(self, at, event):
        if event.get("event") == "pane.agent_status_changed":
            self.events.append((at, event["data"]["pane_id"], event["data"]["agent_status"]))
