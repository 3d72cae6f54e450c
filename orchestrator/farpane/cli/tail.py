"""`farpane tail`."""

import textwrap
from typing import Any

import click

from farpane.cli.naming import named
from farpane.client import Client, connect
from farpane.refusal import Refusal
from farpane.render.text import one_line
from farpane.render.transcription import as_text

_MARKS = {"user": "> ", "assistant": "", "tool": "* ", "notice": "! "}

Item = dict[str, Any]


@click.command()
@click.argument("session")
@click.option("-n", "count", type=click.IntRange(0), default=10, metavar="N", help="How many items; 10.")
@click.option("-f", "--follow", is_flag=True, help="Print new items until the session ends.")
def tail(session: str, count: int, follow: bool) -> None:
    """Print the end of a session's conversation."""
    with connect() as client:
        found = named(client.call("sessions.watch")["sessions"], session)
        if not (found["conversation"] or follow):
            raise Refusal("no_conversation", one_line(found["note"] or "It has no conversation yet."))
        printer = _Printer(client)
        printer.turn_to(found["conversation"], count)
        for method, params in client.notifications() if follow else ():
            if method == "session.removed" and params["id"] == found["id"]:
                return
            if method == "session.changed" and params["session"]["id"] == found["id"]:
                printer.turn_to(params["session"]["conversation"], None)
            elif method == "conversation.changed" and params["conversation"] == printer.conversation:
                printer.show(params["items"])


class _Printer:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.conversation: str | None = None
        self._seen: dict[str, int] = {}  # a hash of each item's text, since a changed item comes again

    def turn_to(self, conversation: str | None, count: int | None) -> None:
        """Follow it, after showing its last `count` items, or its last page."""
        if conversation in (None, self.conversation):
            return
        if self.conversation:
            self._client.call("conversation.unwatch", conversation=self.conversation)
        self.conversation, self._seen = conversation, {}
        page = self._client.call("conversation.watch", conversation=conversation)
        items = _printable(page["items"])
        while count and len(items) < count and page["before"]:
            page = self._client.call("conversation.page", conversation=conversation, before=page["before"])
            items = _printable(page["items"]) + items
        skipped = 0 if count is None else max(len(items) - count, 0)
        self._seen = {item["id"]: hash(as_text(item["html"])) for item in items[:skipped]}
        self.show(items[skipped:])

    def show(self, items: list[Item]) -> None:
        for item in _printable(items):
            text = as_text(item["html"])
            if text and self._seen.get(item["id"]) != hash(text):
                self._seen[item["id"]] = hash(text)
                click.echo(textwrap.indent(text, _MARKS[item["kind"]]) + "\n")


def _printable(items: list[Item]) -> list[Item]:
    return [item for item in items if item["kind"] in _MARKS]
