"""Conversations: what an agent's transcript records, as rendered items."""

from typing import Literal

from farpane.wire.base import Params, Time, Wire

ItemKind = Literal["user", "assistant", "thinking", "tool", "notice"]


class Item(Wire, frozen=True):
    id: str
    kind: ItemKind
    html: str
    at: Time | None = None


class Page(Wire, frozen=True):
    items: list[Item]  # oldest first
    before: str | None  # pass it back for the page before this one; null at the start
    # Set only by `around` and `after`. Pass it back for the page after this one; null at the end.
    # While holding one, ignore the new items of `conversation.changed`: paging on will bring them.
    after: str | None = None
    focus: str | None = None  # the id of the item that `around` asked for


class ConversationChanged(Wire, frozen=True):
    conversation: str
    items: list[Item]  # a known id replaces its item in place; a new one goes at the end
    # After a rewind or a rewritten file: drop every item, and take `items` and `before` as the last page.
    reset: bool = False
    before: str | None = None


class WholeItem(Wire, frozen=True):
    item: Item


class Made(Wire, frozen=True):
    item: str  # show `html` just after this item, once it is loaded
    html: str  # div.media


class MadeMedia(Wire, frozen=True):
    """The images and videos now in the project that were written during the conversation's turns.

    They are found on disk, not in the transcript, so ask after opening and again whenever a call ends.
    """

    made: list[Made]


class ConversationParams(Params, frozen=True):
    conversation: str  # or a subagent's run, by the `data-conversation` of its div.run


class PageParams(ConversationParams, frozen=True):
    """At most one of these. With none, the last page."""

    before: str | None = None
    after: str | None = None
    around: str | None = None  # a search hit's place


class ItemParams(ConversationParams, frozen=True):
    item: str
