"""History: every conversation, and searching them."""

from typing import Annotated

from msgspec import Meta

from farpane.wire.base import Params, Time, Wire
from farpane.wire.starting import LaunchParams


class Hit(Wire, frozen=True):
    """The best match of a query among a conversation's messages."""

    html: str  # one line of text, with the matches in <mark>
    around: str  # pass it to `conversation.page` to open at this message


class Conversation(Wire, frozen=True):
    id: str
    agent: str
    cwd: str
    project: str
    title: str  # its name, latest recap, AI title or first message
    at: Time  # when it was last written to
    session: str | None = None  # the session in which it is live
    elsewhere: bool = False  # live outside any pane, as in an IDE: it can be followed, but not resumed
    hit: Hit | None = None  # with a query; null when only the title or the project matches
    in_project: int | None = None  # with `per_project`: how many its project has before that
    host: str | None = None  # null on this machine


class IndexProgress(Wire, frozen=True):
    """How far the search index is. While it is building, a search may miss messages."""

    building: bool
    percent: int
    problem: str | None = None  # why it has stopped, with the next step


class ConversationList(Wire, frozen=True):
    conversations: list[Conversation]  # newest first
    total: int  # before `limit`
    index: IndexProgress
    unreached: tuple[str, ...] = ()  # the hosts whose conversations are missing from it


class ListParams(Params, frozen=True):
    # Words that must all be in the title or in one message. Each matches as a prefix, in any case.
    query: Annotated[str, Meta(max_length=1000)] | None = None
    limit: Annotated[int, Meta(ge=0)] | None = None  # null: all of them
    cwd: str | None = None  # only this project's
    conversation: str | None = None  # only this one
    per_project: Annotated[int, Meta(ge=1)] | None = None  # only so many of each project's newest


class ResumeParams(LaunchParams, frozen=True, kw_only=True):
    """One that is live in a session returns that session. One that is live elsewhere is refused."""

    conversation: str
    id: Annotated[str, Meta(min_length=1, max_length=128)] | None = None  # the message's
