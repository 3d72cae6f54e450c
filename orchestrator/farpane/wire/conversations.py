"""Conversations: what an agent's transcript records, as rendered items."""

from typing import Literal

from farpane.wire.base import Params, Wire

ItemKind = Literal["user", "assistant", "thinking", "tool", "notice"]


class Item(Wire, frozen=True):
    id: str
    kind: ItemKind
    html: str
    at: int | None = None


class Page(Wire, frozen=True):
    items: list[Item]  # oldest first
    before: str | None  # pass it back for the page before this one; null at the start


class ConversationChanged(Wire, frozen=True):
    conversation: str
    items: list[Item]  # a known id replaces its item in place; a new one goes at the end
    # After a rewind or a rewritten file: drop every item, and take `items` and `before` as the last page.
    reset: bool = False
    before: str | None = None


class WholeItem(Wire, frozen=True):
    item: Item


class ConversationParams(Params, frozen=True):
    conversation: str


class PageParams(ConversationParams, frozen=True):
    before: str | None = None


class ItemParams(ConversationParams, frozen=True):
    item: str
