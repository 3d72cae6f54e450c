"""Running an app on uvicorn until a signal stops it."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import uvicorn
from litestar.types import ASGIApp
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from farpane.access.hosts import is_loopback, parse_authority
from farpane.refusal import Refusal
from farpane.server.rpc import READ_LIMIT
from farpane.server.signals import stop_signals

GRACE_SECONDS = 1  # for calls in flight to finish after a signal
# Longer than proxies keep an idle connection, so that they never reuse one that we are closing.
KEEP_ALIVE_SECONDS = 125


def run_app(app: ASGIApp, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        cast(Any, app),
        interface="asgi3",
        lifespan="on",
        ws=_WebSocketProtocol,
        ws_max_size=READ_LIMIT,
        proxy_headers=False,
        access_log=False,
        log_config=None,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_news)
    server = _Server(config, on_ready)
    server.run([listener])
    if server.crashed:
        raise Refusal("crashed", "Farpane stopped after the failure above. Your agents are still running.")


def _is_news(record: logging.LogRecord) -> bool:
    """uvicorn says in one line that it cancelled calls while stopping, then logs a traceback for each."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


class _WebSocketProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        # Compression pays only across a network. Host shows one, even when a tunnel ends on loopback.
        host = parse_authority(",".join(event.headers.get_all("host")))
        if host and is_loopback(host.name):
            self.conn.available_extensions = None
        super().handle_connect(event)


class _Server(uvicorn.Server):
    """Sleeps until a signal comes. uvicorn's own loop wakes ten times a second to look for one."""

    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_ready = on_ready
        self._stopping = asyncio.Event()
        self.crashed = False

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        before = {number: signal.getsignal(number) for number in stop_signals()}
        for number in before:
            loop.add_signal_handler(number, self._stopping.set)
        try:
            yield
        finally:
            for number, handler in before.items():
                loop.remove_signal_handler(number)
                signal.signal(number, handler)

    async def main_loop(self) -> None:
        self._on_ready()
        # When the services fail, the lifespan ends early. uvicorn would go on serving their last state.
        ends = [asyncio.create_task(event.wait()) for event in (self._stopping, self.lifespan.shutdown_event)]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        self.crashed = not self._stopping.is_set()
