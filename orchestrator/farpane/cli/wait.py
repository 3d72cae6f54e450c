"""`farpane wait`."""

import sys
import time
from collections.abc import Iterator

import click

from farpane.cli.naming import named
from farpane.client import Client, connect

_STATUSES = {"blocked": 3, "ended": 4, "timeout": 124}
_ON_ITS_WAY = ("queued", "sent")


@click.command()
@click.argument("session")
@click.option(
    "--for",
    "wanted",
    type=click.Choice(["idle", "blocked", "working", "ended"]),
    multiple=True,
    help="Wait for this status and no other. May be repeated.",
)
@click.option(
    "--timeout", type=click.FloatRange(0, 10**8), metavar="SECONDS", help="Give up after this long."
)
def wait(session: str, wanted: tuple[str, ...], timeout: float | None) -> None:
    """Wait until a session is idle, needs you or ends, and print which."""
    ends = {"ended", *(wanted or ("idle", "blocked"))}
    deadline = None if timeout is None else time.monotonic() + timeout
    with connect() as client:
        try:
            for status in _statuses(client, session):
                if status in ends:
                    break
                if deadline is not None:
                    client.socket.settimeout(max(deadline - time.monotonic(), 0.001))
        except TimeoutError:
            status = "timeout"
    click.echo(status)
    sys.exit(0 if status in wanted else _STATUSES.get(status, 0))


def _statuses(client: Client, name: str) -> Iterator[str]:
    """Now, and after each change. A session is not idle while a message is on its way to it."""
    messages = client.call("messages.watch")["messages"]
    session = named(client.call("sessions.watch")["sessions"], name)
    states = {each["id"]: each["state"] for each in messages if each["session"] == session["id"]}
    notifications = client.notifications()
    while True:
        expecting = any(state in _ON_ITS_WAY for state in states.values())
        yield "expecting" if expecting and session["status"] == "idle" else session["status"]
        method, params = next(notifications)
        if method == "session.removed" and params["id"] == session["id"]:
            yield "ended"
        elif method == "session.changed" and params["session"]["id"] == session["id"]:
            session = params["session"]
        elif method == "message.changed" and (message := params["message"])["session"] == session["id"]:
            states[message["id"]] = "dismissed" if message["dismissed"] else message["state"]
