"""`farpane attach`."""

import os
import shlex
import sys

import click

from farpane.cli.naming import named
from farpane.client import connect
from farpane.refusal import Refusal
from farpane.shell.valet import become


@click.command()
@click.argument("session", required=False)
def attach(session: str | None) -> None:
    """Bring a session's pane to this terminal."""
    with connect() as client:
        found = named(client.call("sessions.list")["sessions"], session)
    if not sys.stdin.isatty():
        raise Refusal("no_terminal", f"Attaching needs a terminal. In one, run: {found['attach']}")
    command, environment = shlex.split(found["attach"]), dict(os.environ)
    if found["backend"] == "tmux" and not found["host"] and (inside := environment.pop("TMUX", None)):
        socket = command[2] if command[1] == "-S" else f"/tmp/tmux-{os.getuid()}/default"
        # Inside the pane's own server, attaching would show the terminal to itself.
        if os.path.realpath(inside.rsplit(",", 2)[0]) == os.path.realpath(socket):
            command, environment = ["tmux", "switch-client", "-t", found["pane"]], dict(os.environ)
    sys.exit(become(["env", *command], environment))
