"""Messages: text that the user sends to an agent."""

from typing import Annotated, Literal

from msgspec import Meta

from farpane.wire.base import SessionParams, Time, Wire

# queued: stored, not typed yet. sent: submitted in the pane. delivered: the transcript shows it.
# unknown: it may have arrived. failed: it did not.
MessageState = Literal["queued", "sent", "delivered", "unknown", "failed"]


class Message(Wire, frozen=True):
    id: str
    session: str  # which may have ended
    project: str
    text: str  # emptied once delivered or dismissed
    state: MessageState
    at: Time
    note: str | None = None  # what it waits for, or why it failed
    steer: bool = False
    attachments: tuple[str, ...] = ()  # upload ids
    dismissed: bool = False  # cancelled, or put away after failing


class MessageList(Wire, frozen=True):
    """Every message that is neither delivered nor dismissed, oldest first."""

    messages: list[Message]


class MessageChanged(Wire, frozen=True):
    message: Message


class Receipt(Wire, frozen=True):
    state: MessageState
    note: str | None = None


class MessageParams(SessionParams, frozen=True):
    id: Annotated[str, Meta(min_length=1, max_length=128)]


class EditParams(MessageParams, frozen=True):
    text: str


class SendParams(EditParams, frozen=True):
    steer: bool = False  # cut into the running turn, where the session's controls say `steers`
    attachments: Annotated[
        tuple[str, ...], Meta(max_length=20)
    ] = ()  # upload ids; with any, `text` may be empty
