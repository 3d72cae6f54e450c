"""`farpane serve`."""

import gc
import logging
import os
import resource
import signal
import socket
import sqlite3
import sys
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING, TypeVar

import click
from msgspec.structs import replace

from farpane.access.pairing import Pairing
from farpane.cli.opening import opened_state
from farpane.cli.pair import show_invitation
from farpane.config import Config, load_config
from farpane.locations import config_file, state_folder
from farpane.server.allocator import keep_heap_small
from farpane.server.listener import base_url, listen
from farpane.server.lock import hold_lock
from farpane.server.signals import stop_signals

if TYPE_CHECKING:
    from farpane.history.catalog import Outlines

OPEN_FILES = 10_240  # the most that macOS grants; it starts a process with 256

Command = TypeVar("Command", bound=Callable[..., None])


def address_options(command: Command) -> Command:
    for option in (
        click.option("--host", metavar="ADDRESS", help="Listen on this address."),
        click.option(
            "--lan", is_flag=True, help="Listen on every IPv4 address, for a phone on the same Wi-Fi."
        ),
        click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 picks a free port."),
    ):
        command = option(command)
    return command


def with_address(config: Config, port: int | None, lan: bool, host: str | None) -> Config:
    if lan and host:
        raise click.UsageError("Give --lan or --host, not both.")
    return replace(
        config, port=config.port if port is None else port, host="0.0.0.0" if lan else host or config.host
    )


@click.command()
@address_options
def serve(port: int | None, lan: bool, host: str | None) -> None:
    """Run the server, and show how to pair a phone."""
    exit_on_signals()
    run_server(with_address(load_config(config_file()), port, lan, host), "farpane")


def exit_on_signals() -> None:
    """Outside the event loop, a stop signal unwinds the stack, so that everything opened is closed."""

    def leave(*_: object) -> None:
        for number in stop_signals():
            signal.signal(number, signal.SIG_IGN)
        sys.exit()

    for number in stop_signals():
        signal.signal(number, leave)


def run_server(config: Config, command: str) -> None:
    """Serve until stopped. `command` is what the user typed, for the advice on screen."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))
    keep_heap_small()
    # While a thread renders, the event loop waits this long after each system call. The default is 5 ms.
    sys.setswitchinterval(0.001)
    # What the imports from here on create lives for ever, so collecting among it only costs time.
    gc.disable()
    from farpane.agents.registry import AGENTS
    from farpane.history.head_start import head_start

    read_ahead = head_start(AGENTS.values(), os.environ)
    with (
        opened_state() as state,
        hold_lock(state_folder()) as publish,
        listen(config.host, config.port) as listener,
    ):
        url = base_url(config, listener)
        publish(url)
        invitation = Pairing(state).invite(url)

        def announce() -> None:
            address, port = listener.getsockname()[:2]
            click.echo(f"Farpane is listening on {address}, port {port}. Ctrl+C stops it.\n")
            show_invitation(invitation, command)

        _run(config, state, listener, read_ahead, announce)


def _run(
    config: Config,
    state: sqlite3.Connection,
    listener: socket.socket,
    read_ahead: Callable[[], "Outlines"],
    on_ready: Callable[[], None],
) -> None:
    # Litestar loads pydantic wherever it is installed, as by our extras: 11 MB and 100 ms that we never use.
    sys.modules["pydantic"] = None  # type: ignore[assignment]
    from farpane.server import methods  # noqa: F401 (importing registers them)
    from farpane.server.app import create_app
    from farpane.server.calls import METHODS
    from farpane.server.local import listen_locally
    from farpane.server.running import run_app
    from farpane.server.services import run_services

    folder = state_folder()
    with listen_locally(folder) as local:
        services = partial(run_services, read_ahead)
        app = create_app(config, state, folder, local, services, METHODS, files("farpane") / "static")
        del sys.modules["pydantic"]
        gc.freeze()
        gc.enable()
        run_app(app, listener, on_ready)
