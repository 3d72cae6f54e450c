"""`farpane rpc`."""

import contextlib
import os
import socket
import sys
import threading

import click

from farpane.client import connect, lost

_CHUNK = 65_536


@click.command()
@click.option("--stdio", is_flag=True, required=True, help="One JSON-RPC frame to a line, each way.")
def rpc(stdio: bool) -> None:
    """Join standard input and output to this machine's server."""
    asked_all = threading.Event()
    with connect() as client:
        threading.Thread(target=_pass_on_input, args=(client.socket, asked_all), daemon=True).start()
        with contextlib.suppress(ConnectionResetError):
            while chunk := client.socket.recv(_CHUNK):
                sys.stdout.buffer.write(chunk)
                sys.stdout.buffer.flush()
    if not asked_all.is_set():
        raise lost()


def _pass_on_input(server: socket.socket, asked_all: threading.Event) -> None:
    last = b"\n"
    with contextlib.suppress(OSError):
        # Not through sys.stdin, whose lock would be held when the process exits.
        while chunk := os.read(sys.stdin.fileno(), _CHUNK):
            server.sendall(last := chunk)
        if not last.endswith(b"\n"):
            server.sendall(b"\n")
        asked_all.set()
        server.shutdown(socket.SHUT_WR)  # the server answers what it has been asked, then closes
