"""The RPC on a Unix socket, for commands on this machine.

It asks for no secret: the socket is in the state folder, which only its owner can enter.
"""

import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from anyio.abc import SocketListener, SocketStream

from farpane.local_socket import NAME, socket_address
from farpane.refusal import Refusal
from farpane.server.channels import Channel, LineChannel

RETRY_SECONDS = 1


@contextmanager
def listen_locally(folder: Path) -> Iterator[socket.socket]:
    """For the holder of the folder's lock, who knows that a socket found there is a dead server's."""
    path = folder / NAME
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            path.unlink(missing_ok=True)
            with socket_address(folder) as address:
                listener.bind(address)
        except OSError as error:
            problem = f"Cannot make the socket {path}: {error.strerror}. Fix that, or set FARPANE_HOME."
            raise Refusal("state_unavailable", problem) from error
        listener.listen()
        try:
            yield listener
        finally:
            path.unlink(missing_ok=True)


async def serve_locally(listener: socket.socket, serve: Callable[[Channel], Awaitable[None]]) -> None:
    async def serve_one(stream: SocketStream) -> None:
        async with stream:
            await serve(LineChannel(stream))

    accepting = await SocketListener.from_socket(listener)
    async with anyio.create_task_group() as clients:
        while True:
            try:
                clients.start_soon(serve_one, await accepting.accept())
            except OSError:  # such as running out of descriptors, which must not stop the server
                await anyio.sleep(RETRY_SECONDS)
