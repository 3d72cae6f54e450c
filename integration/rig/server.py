"""The real `farpane serve`, and clients of it.

with Desk() as desk, Server(desk) as server, server.connect() as phone:
    phone.call("sessions.watch")
    phone.wait_event("session.changed", lambda params: params["session"]["status"] == "blocked")
"""

import contextlib
import itertools
import json
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from integration.rig.waiting import wait

FARPANE = Path(sys.executable).with_name("farpane")
TIMEOUT = 60


class Refused(Exception):
    def __init__(self, error):
        self.code, self.message, self.reason = error["code"], error["message"], error["data"]["reason"]
        super().__init__(f"{self.reason}: {self.message}")


def request(method, params, request_id=1):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def result_of(response):
    if "error" in response:
        raise Refused(response["error"])
    return response["result"]


class Server:
    def __init__(self, desk, env=None, command=(FARPANE, "serve"), name="rig"):
        self.desk, self.command = desk, command
        self.home = desk.root / "farpane"
        self.env = {
            **desk.env,
            "FARPANE_HOME": str(self.home),
            **desk.sockets(),
            **{name: str(value) for name, value in (env or {}).items()},
        }
        self.port = 0
        self.process = None
        self._log = desk.root / f"{name}.log"
        self._log.touch()
        self.token = self.cli("token", "create", name).stdout.strip()
        # `verify=False` only skips loading certificates, which plain HTTP never uses.
        self.http = httpx.Client(timeout=TIMEOUT, trust_env=False, verify=False)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exc):
        self.http.close()
        self.stop()
        print(self.log(), file=sys.stderr)  # pytest shows it beside a failure

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def pid(self):
        return self.process.pid

    @property
    def authorization(self):
        return {"Authorization": f"Bearer {self.token}"}

    def start(self):
        """Start it, the first time on a free port and after that on the same one."""
        earlier = len(self.log())
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "--port", str(self.port)],
                env=self.env,
                cwd=self.desk.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

        def announced():
            assert self.process.poll() is None, f"the server exited:\n{self.log()}"
            return re.search(r"listening on \S+ port (\d+)\.", self.log()[earlier:])

        try:
            self.port = int(wait(announced, "the server to start", explain=self.log)[1])
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return self._log.read_text(errors="replace")

    def cli(self, *args, check=True):
        """Run another `farpane` command on the same state. Returns the CompletedProcess."""
        command = [FARPANE, *map(str, args)]
        done = subprocess.run(
            command, env=self.env, cwd=self.desk.home, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert not (check and done.returncode), done.stderr
        return done

    def invitation(self):
        return json.loads(self.cli("pair", "--json").stdout)

    def pair_url(self):
        return self.invitation()["url"]

    def call(self, method, /, **params):
        response = self.http.post(f"{self.url}/rpc", json=request(method, params), headers=self.authorization)
        return result_of(response.raise_for_status().json())

    def connect(self, headers=None):
        return Client(f"ws://127.0.0.1:{self.port}/rpc", self.authorization if headers is None else headers)


class Client:
    """A WebSocket client that any thread may use. `events` holds (arrival perf_counter, method, params)."""

    def __init__(self, url, headers):
        self._closing = contextlib.ExitStack()
        self.socket = self._closing.enter_context(
            connect(url, additional_headers=headers, max_size=None, proxy=None, ping_interval=None)
        )
        self.events = []
        self.strays = []  # responses to frames that a test wrote on `socket` itself
        self.close_code = None
        self._ids = itertools.count(1)
        self._pending = {}
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.close()

    def close(self):
        self._closing.close()
        self._reader.join()

    def begin(self, method, /, **params):
        """Send a call without waiting. Returns a Future of the whole response."""
        future = Future()
        with self._changed:
            request_id = next(self._ids)
            self._pending[request_id] = future
        self.socket.send(json.dumps(request(method, params, request_id), ensure_ascii=False))
        return future

    def call(self, method, /, **params):
        return result_of(self.begin(method, **params).result(TIMEOUT))

    def wait_event(self, method, predicate=lambda params: True, after=0, timeout=30):
        """The params of the first such notification in `events[after:]`, past or future."""

        def matching():
            return [params for _, name, params in self.events[after:] if name == method and predicate(params)]

        with self._changed:
            if found := self._changed.wait_for(matching, timeout):
                return found[0]
        raise TimeoutError(f"waited {timeout} s for {method}; the last events were {self.events[-5:]}")

    def _read(self):
        try:
            while True:
                frame = self.socket.recv()
                self._receive(time.perf_counter(), json.loads(frame))
        except ConnectionClosed as closed:
            with self._changed:
                self.close_code = closed.rcvd.code if closed.rcvd else 1006
                while self._pending:
                    self._pending.popitem()[1].set_exception(closed)

    def _receive(self, at, message):
        with self._changed:
            if "method" in message:
                self.events.append((at, message["method"], message["params"]))
            elif isinstance(message, dict) and message["id"] in self._pending:
                self._pending.pop(message["id"]).set_result(message)
            else:
                self.strays.append(message)
            self._changed.notify_all()
