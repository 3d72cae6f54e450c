"""`farpane doctor`."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from farpane.cli.connector_process import connector_folder, connector_url
from farpane.cli.opening import opened_state
from farpane.cli.service import PATIENCE, own_supervisor
from farpane.client import connect
from farpane.config import Config, load_config
from farpane.connector import checkup as connector_checkup
from farpane.connector.handshake import Handshake
from farpane.connector.projects import Projects
from farpane.hosting import checkup
from farpane.hosting.checkup import Finding
from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal
from farpane.render.text import one_line
from farpane.server.lock import running_url

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
def doctor() -> None:
    """Check everything between an agent and your phone, and say how to fix what fails."""
    failed = False
    for level, subject, text in _findings():
        click.echo(f"{click.style(f'{level:<5}', fg=_COLOURS[level])} {subject:<9} {one_line(text)}")
        failed |= level == "FAIL"
    sys.exit(int(failed))


def _findings() -> Iterator[Finding]:
    yield from _from_server()
    yield from _state()
    yield from checkup.agents()
    try:
        yield checkup.upkeep(own_supervisor())
    except Refusal as refusal:
        yield Finding("note", "service", refusal.message)
    try:
        config = load_config(config_file())
    except Refusal as refusal:
        yield Finding("FAIL", "config", refusal.message)
    else:
        yield Finding("ok", "config", str(config_file()) if config_file().exists() else "The defaults.")
        yield from checkup.address(config, running_url(state_folder()))
        yield from _connector(config)


def _state() -> Iterator[Finding]:
    try:
        if os.path.lexists(state_folder() / "state.db"):  # opening it would create it
            with opened_state():
                yield Finding("ok", "state", str(state_folder()))
    except Refusal as refusal:
        yield Finding("FAIL", "state", refusal.message)


def _connector(config: Config) -> Iterator[Finding]:
    if url := connector_url():
        yield from connector_checkup.address(url, config.connector_port, Handshake(connector_folder()).last())
    elif config.connector_url:
        yield connector_checkup.stopped(config)
    else:
        return
    with suppress(Refusal), opened_state() as state:  # `_state` has reported that
        yield from connector_checkup.folders(Projects(state).all())
    yield connector_checkup.sandbox()


def _from_server() -> Iterator[Finding]:
    try:
        with connect() as client:
            client.socket.settimeout(PATIENCE)
            listing = client.call("sessions.list")
            devices = client.call("push.status")["devices"]
    except (Refusal, TimeoutError) as error:
        hung = f"It does not answer. {checkup.RESTART}"
        yield Finding("FAIL", "server", error.message if isinstance(error, Refusal) else hung)
        yield from checkup.backends([])
        return
    yield Finding("ok", "server", f"Running, at {running_url(state_folder())}.")
    yield from checkup.backends(listing["backends"])
    if polling := listing.get("polling"):
        yield Finding("note", "watches", polling)
    yield from checkup.bindings([session for session in listing["sessions"] if not session["host"]])
    yield from checkup.hosts(listing["hosts"])
    yield from checkup.push(devices)
