"""The seam between Farpane and a coding agent."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import psutil
from msgspec import Struct

from farpane.agents.plans import Plan, Step
from farpane.agents.reading import Choice, Reading, Shown
from farpane.agents.transcripts import ToolCall, Transcripts
from farpane.terminal.screen import Screen
from farpane.wire.sessions import Mode, Status


class Report(Struct, frozen=True):
    """What a running agent says about itself, off screen. Each field is None when it says nothing."""

    conversation: str | None = None
    cwd: str | None = None
    title: str | None = None
    status: Status | None = None
    stamp: int | None = None  # when the status was last set; two showings of a dialog differ in it
    torn: bool = False  # it was being rewritten, so ask again


class Witness(Protocol):
    """The evidence about one running agent."""

    process: psutil.Process
    home: Path  # its config folder
    modes: tuple[Mode, ...]  # those it can be switched to

    def report(self, title: str) -> Report:
        """`title` is the pane's."""

    def concerns(self, path: Path) -> bool:
        """Whether a change to this file in the cue folder may change the report."""


class Agent(Protocol):
    """Everything here is pure, but for `claim` and what it returns."""

    name: str
    label: str
    command: tuple[str, ...]  # what starts it
    transcripts: Transcripts
    pickers: Mapping[str, str]  # a control, and the command that opens its picker

    def home(self, environ: Mapping[str, str]) -> Path: ...

    def cue_folder(self, home: Path) -> Path:
        """Where files change when one of these agents starts, ends or changes its status."""

    def claim(self, family: Sequence[psutil.Process]) -> Witness | None:
        """Find the agent among a pane's processes, which come parents first."""

    def read(self, screen: Screen) -> Reading: ...

    def asked_call(self, dialog: Shown, calls: Sequence[ToolCall]) -> ToolCall | None:
        """The open call that `dialog` is about, if the evidence allows only one."""

    def check(self, text: str) -> None:
        """Refuse a message that could not arrive as text."""

    def is_command(self, text: str) -> bool: ...

    def answer(self, dialog: Shown, choice: Choice, text: str | None) -> Plan: ...

    def set_draft_aside(self, reading: Reading) -> Step | None:
        """The step that parks the desk's draft until after the next message; None if there is no room."""

    def type_message(self, text: str) -> Step:
        """Put `text` in an empty composer. Its `until` holds while the composer has that and no more."""

    def submit(self, text: str) -> Step: ...

    def interrupt(self, reading: Reading) -> Plan: ...

    def clear_draft(self) -> Step: ...

    def switch_mode(self, reading: Reading, modes: Sequence[Mode], target: Mode) -> Plan: ...
