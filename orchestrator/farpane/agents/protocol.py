"""The seam between Farpane and a coding agent.

These classes as they stand are an agent that a backend has recognised and Farpane cannot read: it has a
status, a screen and keys. An agent that we understand overrides them.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil
from msgspec import Struct

from farpane.agents.catalogue import Catalogue
from farpane.agents.history import History
from farpane.agents.plans import INTERRUPT, Plan, Step
from farpane.agents.reading import Choice, Reading, Shown
from farpane.agents.transcripts import ToolCall, Transcripts
from farpane.refusal import Refusal
from farpane.terminal.screen import Screen
from farpane.wire.sessions import Mode, Status


class Report(Struct, frozen=True):
    """What a running agent says about itself, off screen. Each field is None when it says nothing."""

    conversation: str | None = None
    cwd: str | None = None
    title: str | None = None
    status: Status | None = None
    stamp: int | None = None  # when the status was last set; two showings of a dialog differ in it
    ungated: bool | None = None
    pending: bool = False  # the evidence has not settled, so look again soon
    torn: bool = False  # it was being rewritten, so ask again


class Habits(Struct, frozen=True):
    """How an agent keeps time, in seconds, and what it leaves unsaid."""

    deaf: float = 0  # how long a dialog that opens soon after a key ignores keys
    transcript_lag: float = 0  # how far its transcript can be behind its screen
    draw_lag: float = 0  # and its screen behind its files
    reports_waits: bool = True  # a file changes whenever a dialog opens
    steers: bool = False  # a message sent mid-turn cuts in, so ours wait unless the user asks for that
    submits: int = 1  # how often the key that sends may be tried; one too many must be harmless
    records_all: bool = True  # its transcript also records commands, and messages that it has only queued


def environ_of(process: psutil.Process) -> Mapping[str, str]:
    """macOS shows none for a process that has set its title, and then ours is the best guess."""
    return process.environ() or os.environ


class Witness:
    """The evidence about one running agent."""

    modes: tuple[Mode, ...] = ()  # those it can be switched to

    def __init__(self, process: psutil.Process, home: Path) -> None:
        self.process = process
        self.home = home  # its config folder

    def report(self, title: str, rumour: str | None) -> Report:
        """`title` is the pane's, and `rumour` the conversation that the backend believes it shows."""
        return Report()

    def concerns(self, path: Path) -> bool:
        """Whether a change to this file in a cue folder may change the report."""
        return False

    def sending(self, text: str) -> None:
        """This message is about to be submitted in the pane. Where it turns up is evidence."""

    def saw(self, reading: Reading) -> None:
        """What the screen says, just before each `report`."""


class Agent:
    """Everything here is pure, but for `claim` and what it returns."""

    command: tuple[str, ...] = ()  # what starts it
    transcripts: Transcripts | None = None
    history: History | None = None
    pickers: Mapping[str, str] = {}  # a control, and the command that opens its picker
    identify_command: str | None = None  # opens a view that names the conversation
    habits = Habits()
    catalogue = Catalogue()

    def __init__(self, name: str, label: str) -> None:
        self.name, self.label = name, label

    def home(self, environ: Mapping[str, str]) -> Path:
        return Path(environ.get("HOME") or Path.home())

    def cue_folders(self, home: Path) -> Sequence[Path]:
        """Where files change when one of these agents starts, ends or changes its status."""
        return ()

    def announces(self, path: Path) -> bool:
        """Whether a change to this file in a cue folder may mean a new agent."""
        return True

    def claim(self, family: Sequence[psutil.Process]) -> Witness | None:
        """Find the agent among a pane's processes, which come parents first."""
        return None

    def read(self, screen: Screen) -> Reading:
        return Reading("unknown", foreign=True)

    def asked_call(self, dialog: Shown, calls: Sequence[ToolCall]) -> ToolCall | None:
        """The open call that `dialog` is about, if the evidence allows only one."""
        return None

    def check(self, text: str) -> None:
        """Refuse a message that could not arrive as text."""
        raise self._unsupported()

    def answer(self, dialog: Shown, choice: Choice, text: str | None) -> Plan:
        raise self._unsupported()

    def set_draft_aside(self, reading: Reading) -> Step | None:
        """The step that parks the desk's draft until after the next message; None if that cannot be."""
        return None

    def type_message(self, text: str) -> Step:
        """Put `text` in an empty composer."""
        raise self._unsupported()

    def holds(self, reading: Reading, text: str) -> bool:
        """Whether the composer has `text` in it, and nothing else."""
        return False

    def submit(self, reading: Reading, text: str, *, steer: bool, fresh: bool) -> Plan:
        """Send what the composer holds. It is `fresh` if the step before pasted it."""
        raise self._unsupported()

    def identify(self, reading: Reading) -> Plan:
        """Bring the conversation's id into view, and close what `identify_command` opened."""
        raise self._unsupported()

    def interrupt(self, reading: Reading) -> Plan:
        yield INTERRUPT

    def quit_key(self, reading: Reading) -> str | None:
        """The key that takes it a step towards exiting. None if SIGTERM ends it just as cleanly."""
        return None

    def clear_draft(self) -> Step:
        raise self._unsupported()

    def switch_mode(self, reading: Reading, modes: Sequence[Mode], target: Mode) -> Plan:
        raise self._unsupported()

    def _unsupported(self) -> Refusal:
        return Refusal(
            "unsupported", f"Farpane cannot do that for {self.label}. Use the screen and its keys."
        )
