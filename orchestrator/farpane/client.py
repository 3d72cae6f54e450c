"""The running server's RPC, for local commands. It imports little, so that they start quickly."""

import itertools
import json
import socket
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from farpane.local_socket import socket_address
from farpane.locations import state_folder
from farpane.refusal import Refusal


class Client:
    """One connection. Results and notifications are plain JSON values."""

    def __init__(self, connected: socket.socket) -> None:
        self.socket = connected  # with `settimeout`, a wait that is too long raises TimeoutError
        self._lines = connected.makefile("rb")
        self._ids = itertools.count(1)
        self._unread: deque[dict[str, Any]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.close()
        self.socket.close()

    def call(self, method: str, /, **params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        try:
            self.socket.sendall(json.dumps(request).encode() + b"\n")
        except ConnectionError:
            raise lost() from None
        while "method" in (message := self._receive()):
            self._unread.append(message)
        if error := message.get("error"):
            raise Refusal(error["data"]["reason"], error["message"])
        return message["result"]

    def notifications(self) -> Iterator[tuple[str, Any]]:
        """Each one's method and params, in order, including those that came during a call."""
        while True:
            message = self._unread.popleft() if self._unread else self._receive()
            yield message["method"], message["params"]

    def _receive(self) -> dict[str, Any]:
        try:
            line = self._lines.readline()
        except ConnectionError:
            raise lost() from None
        if not line.endswith(b"\n"):
            raise lost()
        message: dict[str, Any] = json.loads(line)
        return message


def connect(folder: Path | None = None) -> Client:
    """Reach the server whose state is in `folder`, by default the usual one."""
    folder = folder or state_folder()
    connection = socket.socket(socket.AF_UNIX)
    try:
        with socket_address(folder) as address:
            connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, FileNotFoundError | ConnectionRefusedError):
            raise Refusal("not_running", "Farpane is not running. Start it with `farpane`.") from None
        raise Refusal("unreachable", f"Cannot reach Farpane in {folder}: {error.strerror}.") from None
    return Client(connection)


def lost() -> Refusal:
    return Refusal("connection_lost", "Farpane closed the connection. It may have stopped.")
