"""The seam between an agent's transcript format and the rest of Farpane.

A transcript is JSON Lines that only grow. An agent says where it keeps one and what each line means,
in the entries below. Following, paging, pairing calls with results and rendering are the same for all.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

ToolKind = Literal[
    "shell", "read", "edit", "write", "search", "web", "agent", "plan", "tasks", "question", "other"
]
TaskState = Literal["pending", "active", "done"]


class Code(Struct, frozen=True):
    text: str
    language: str


class Prose(Struct, frozen=True):
    markdown: str


class Fields(Struct, frozen=True):
    pairs: tuple[tuple[str, str], ...]


class Change(Struct, frozen=True):
    """One text put in place of another."""

    old: str
    new: str
    line: int | None = None  # where it begins in the file, if known
    heading: str = ""  # sets it apart from the one before, as a file's name does


class Hunk(Struct, frozen=True):
    old_start: int
    new_start: int
    lines: tuple[str, ...]  # each begins with "+", "-" or " "
    heading: str = ""


class Task(Struct, frozen=True):
    text: str
    state: TaskState
    # `text` is only a number. The task's real text is in the last result whose line holds these bytes.
    named_by: bytes | None = None


class Tasks(Struct, frozen=True):
    """A to-do list, or the part of one that changed."""

    tasks: tuple[Task, ...]


Part = Code | Prose | Fields | Change | Tasks


class Message(Struct, frozen=True):
    """The user's own words. Feedback is what they typed beside an answer to a dialog."""

    text: str
    kind: Literal["prompt", "command", "feedback"] = "prompt"
    images: int = 0


class Reply(Struct, frozen=True):
    markdown: str


class Thinking(Struct, frozen=True):
    markdown: str


class Notice(Struct, frozen=True):
    text: str
    level: Literal["info", "warning", "error"] = "info"
    detail: str = ""  # Markdown, folded away under the text
    output: str = ""  # what a command printed


class ToolCall(Struct, frozen=True):
    id: str
    name: str  # as shown
    input: Mapping[str, object]  # as the agent recorded it
    kind: ToolKind = "other"
    subject: str = ""  # what it acts on, in a few words
    parts: tuple[Part, ...] = ()  # the whole input, arranged for reading
    subagent: str | None = None  # the kind of subagent that made the call
    alias: str | None = None  # a second name for it, under which its result may come


class ToolResult(Struct, frozen=True):
    call: str  # its id or its alias
    # "running": the agent went on without waiting. A call with an alias then stays open for the rest.
    state: Literal["done", "failed", "declined", "running"]
    output: str = ""
    hunks: tuple[Hunk, ...] = ()  # what an edit did, in place of what it asked for
    answers: Fields | None = None
    images: int = 0
    stored: str | None = None  # `output` is a preview, and this names the whole for `stored_output`
    tasks: Tasks | None = None  # in place of `output`


class Receipt(Struct, frozen=True):
    """The agent received a message but has not taken it. Never shown."""

    text: str
    kind: Literal["queued", "rejected"]


class Facts(Struct, frozen=True):
    """What a record says about the conversation as a whole. None leaves a fact as it was."""

    custom_title: str | None = None
    title: str | None = None
    model: str | None = None
    effort: str | None = None
    context_tokens: int | None = None
    context_window: int | None = None
    cost_usd: float | None = None


Shown = Message | Reply | Thinking | Notice | ToolCall
Entry = Shown | ToolResult | Receipt | Facts


class Record(Struct, frozen=True):
    """What one line means. With no entries it is bookkeeping."""

    entries: tuple[Entry, ...] = ()
    at: int | None = None
    id: str | None = None
    # These two are set only on records that can come first after a rewind.
    parent: str | None = None  # the id of the record that it continues from
    restarts: bool = False  # it is known to continue from nothing
    undoes: int = 0  # it is a rewind by this many prompts
    prompts: bool = False  # the user begins a turn with it
    ends_turn: bool = False  # no earlier call will get a result now
    aside: bool = False  # it is a subagent's
    known: bool | None = True  # it is in a format that we know; None when it could be in any


class Segment(Struct, frozen=True):
    """A file that holds a stretch of a transcript. Only the last one grows."""

    path: Path
    length: int | None = None  # how many of its bytes count; None on the last
    generation: int = 0  # how many times the conversation had moved to a new file; -1 if another's file
    skip: int = 0  # bytes at its start that are no part of it: what a subagent inherited


class Subagent(Struct, frozen=True):
    kind: str
    path: Path


class Transcripts(Protocol):
    """`home` is the agent's config folder, and `path` the last segment of a transcript.

    A conversation's id holds only letters, digits, "-" and "_", and is part of its files' names.
    """

    def read(self, line: bytes) -> Record | None:
        """Pure, and never raises. None when the line is not a JSON object."""

    def locate(self, home: Path, conversation: str) -> Sequence[Segment]:
        """The transcript's segments, oldest first; none while it has not been written."""

    def folders(self, home: Path, path: Path | None, cwd: str | None) -> Sequence[Path]:
        """The folders in which the transcript's next change would show. Asked again when one gains a folder.

        While there is no `path`, the session's `cwd` may narrow them to the likely ones.
        """

    def subagents(self, path: Path) -> Sequence[Subagent]:
        """The subagents that may still be running."""

    def run(self, home: Path, segments: Sequence[Segment], call: str) -> Sequence[Segment]:
        """The transcript of the subagent that this call began; none while it has not been written."""

    def images(self, line: bytes, call: str | None) -> Sequence[str]:
        """In base64, those of the line's message, or of its result for `call`. Pure."""

    def stored_output(self, path: Path, name: str) -> Path | None:
        """The file behind `ToolResult.stored`, provided that it is the conversation's own."""
