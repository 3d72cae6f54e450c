"""What the demo agent has on screen."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from farpane.demo.dialogs import Dialog, disabled
from farpane.demo.layout import DIM, GREY, ORANGE, styled, wrapped

# In the order that Shift+Tab goes through them.
MODES = {
    "default": "⏸ manual mode on",
    "acceptEdits": "⏵⏵ accept edits on (shift+tab to cycle)",
    "plan": "⏸ plan mode on (shift+tab to cycle)",
    "auto": "⏵⏵ auto mode on (shift+tab to cycle)",
}
_SPINNER = "·✢✶✻✽"
_DRAFT_ROWS = 10


class Entry(NamedTuple):
    lead: str
    text: str
    style: str = ""


class Frame(NamedTuple):
    rows: list[str]
    cursor: tuple[int, int]  # row and column, from 0


@dataclass
class View:
    status_rows: int = 0
    history: list[Entry] = field(default_factory=list)
    queue: list[str] = field(default_factory=list)
    draft: str = ""
    dialog: Dialog | None = None
    mode: str = "default"
    working_since: float | None = None
    streaming: bool = False
    ready: bool = False  # the composer is drawn

    def frame(self, width: int, height: int) -> Frame:
        above = [row for entry in self.history[-height:] for row in _entry_rows(entry, width)]
        for message in self.queue:
            above += _entry_rows(Entry("❯ ", message, GREY), width)
        if self.queue:
            above.append(styled("  ⎿  Queued · ctrl+x ctrl+s to send now", GREY))
        rows = [*above, "", *self._dialog_or_spinner(width)]
        if not self.ready or (self.dialog and not self.draft):
            rows = rows[-height:]
            pointed = [index for index, row in enumerate(rows) if " ❯ " in row]
            return Frame(rows, (pointed[-1] if pointed else len(rows) - 1, 1))
        rule = styled("─" * width, GREY)
        composer = self._composer(width)
        below = [rule, *(f"  status line {n + 1}" for n in range(self.status_rows)), self._footer(width)]
        bottom = ["", rule, *composer, *below]
        rows = [*rows, *[""] * (height - len(rows) - len(bottom)), *bottom][-height:]
        return Frame(rows, (len(rows) - len(below) - 1, len(composer[-1]) if self.draft else 2))

    def _dialog_or_spinner(self, width: int) -> list[str]:
        if self.dialog:
            rows = self.dialog.rows(width)
            return disabled(rows, width) if self.draft else rows
        if self.working_since is None or self.streaming:
            return []
        seconds = int(time.monotonic() - self.working_since)
        return [styled(f"{_SPINNER[seconds % len(_SPINNER)]} Working… ({seconds}s)", ORANGE)]

    def _composer(self, width: int) -> list[str]:
        if not self.draft:
            return ["❯\xa0" + (styled("Press up to edit queued messages", DIM) if self.queue else "")]
        first, *rest = wrapped(self.draft, width, "  ")[-_DRAFT_ROWS:]
        return ["❯\xa0" + first[2:], *rest]

    def _footer(self, width: int) -> str:
        hint = " · ? for shortcuts" if self.working_since is None else " · esc to interrupt"
        return styled(f"  {MODES[self.mode]}{'' if self.draft else hint}"[:width], GREY)


def _entry_rows(entry: Entry, width: int) -> list[str]:
    # A result hangs from the entry above it; everything else stands apart.
    gap = [] if "⎿" in entry.lead else [""]
    return [*gap, *wrapped(entry.text, width, entry.lead, entry.style)]
