"""`farpane send`."""

import secrets
import sys

import click

from farpane.cli.naming import named
from farpane.client import connect
from farpane.refusal import Refusal
from farpane.render.text import one_line

_STATUSES = {"failed": 1, "unknown": 5}
_MOST_READ = 600_000  # bytes: too many for a message even when every CRLF has become LF


@click.command()
@click.argument("session")
@click.argument("message", nargs=-1, required=True)
@click.option("--id", metavar="KEY", help="The same key again sends nothing, so a retry is safe.")
@click.option("--steer", is_flag=True, help="Cut into the running turn, where the agent allows it.")
@click.option("--wait", is_flag=True, help="Return only once it is delivered, failed or unknown.")
def send(session: str, message: tuple[str, ...], id: str | None, steer: bool, wait: bool) -> None:
    """Send a message, and print its state. A MESSAGE of - is read from stdin."""
    text, id = message_text(message), id or secrets.token_hex(8)
    with connect() as client:
        session = named(client.call("sessions.list")["sessions"], session)["id"]
        client.call("messages.watch")
        try:
            receipt = client.call("message.send", session=session, id=id, text=text, steer=steer)
        except Refusal as refusal:
            if refusal.reason not in ("link_lost", "connection_lost"):
                raise
            raise Refusal(refusal.reason, f"{refusal.message} It is safe to repeat with --id {id}.") from None
        changes = (params["message"] for _, params in client.notifications())
        ours = (each for each in changes if (each["session"], each["id"]) == (session, id))
        while wait and receipt["state"] in ("queued", "sent") and not receipt.get("dismissed"):
            receipt = next(ours)
    click.echo(receipt["state"])
    if receipt["note"]:
        click.echo(one_line(receipt["note"]), err=True)
    sys.exit(_STATUSES.get(receipt["state"], 0))


def message_text(words: tuple[str, ...]) -> str:
    if words != ("-",):
        return " ".join(words)
    if len(piped := sys.stdin.buffer.read(_MOST_READ)) == _MOST_READ:
        raise Refusal("too_large", "Standard input is over a message's limit of 256 kB. Nothing was sent.")
    try:
        return piped.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")
    except UnicodeDecodeError:
        raise Refusal("bad_text", "Standard input is not UTF-8 text.") from None
