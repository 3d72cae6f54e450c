"""The seam between Farpane and a terminal multiplexer.

A key is named by one character, or by one of: escape, tab, enter, space, backspace, up, down, left,
right, pageup, pagedown, home, end. `ctrl+` or `shift+` may stand before it.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct


class BackendError(Exception):
    """The message is a sentence for the user."""


class NotRunning(BackendError):
    """No server is at this address, so it has no panes."""


class Unreachable(BackendError):
    """The server hangs or talks nonsense. A write may or may not have reached the pane."""


class PaneGone(BackendError):
    def __init__(self) -> None:
        super().__init__("That pane has closed.")


class ScreenChanged(BackendError):
    """The pane no longer shows what the write was meant for. Nothing was written."""

    def __init__(self) -> None:
        super().__init__("The screen changed just before the key was pressed.")


class Occupant(Struct, frozen=True):
    """What a multiplexer that detects agents believes runs in a pane. Evidence, not the last word."""

    kind: str  # the multiplexer's word, such as "claude"
    status: Literal["blocked", "working", "idle", "unknown"]
    conversation: str | None = None  # the agent's own id for it


class Pane(Struct, frozen=True):
    id: str  # the backend's own, as the user knows it
    terminal: str  # never reused, unlike `id`
    pid: int  # the process that the pane began with
    revision: str | None = None  # changes when the pane may have printed; None when it just has
    occupant: Occupant | None = None


# scrollback: the user is browsing the pane, and keys would go to the multiplexer.
# mirrored: keys would go to other panes too. locked: the pane takes no input.
Hindrance = Literal["scrollback", "mirrored", "locked"]


class Capture(Struct, frozen=True):
    ansi: str  # the visible rows, with SGR styles
    columns: int
    title: str = ""
    foreground: str = ""  # the name of the program that has the terminal
    hindrance: Hindrance | None = None
    occupant: Occupant | None = None
    touched: int | None = None  # the last key from someone who has the pane in front, in epoch seconds


class Guard(Struct, frozen=True):
    """What a pane must still show for a write to go ahead."""

    foreground: str
    lines: Sequence[str] = ()  # the whole screen as last seen, without styles
    rows: Sequence[int] = ()  # which of those lines must be unchanged


class Backend(Protocol):
    """One running multiplexer."""

    async def panes(self) -> list[Pane]: ...

    async def follow(self, on_change: Callable[[str | None], None]) -> None:
        """Until cancelled, call with each terminal that may have changed, or None for the list of panes.

        It outlasts any failure of the server. A backend with no events returns at once.
        """

    async def capture(self, pane: Pane) -> Capture:
        """Read the pane without moving it."""

    async def write(self, pane: Pane, guard: Guard, pastes: Sequence[str], keys: Sequence[str]) -> None:
        """Paste each text by itself, then press the keys, or raise ScreenChanged and do neither."""

    async def leave_scrollback(self, pane: Pane) -> None: ...

    async def open(self, folder: Path, command: Sequence[str]) -> Pane:
        """Run `command` in a new pane that takes no one's focus, and that closes when it exits."""

    async def close(self, pane: Pane) -> None: ...

    def attach_command(self, pane: Pane) -> str:
        """What the user can run in a terminal to have this pane in front of them."""


class Multiplexer(Protocol):
    """A kind of backend, and where this user's servers are."""

    name: str

    def installed(self) -> bool: ...

    def addresses(self) -> list[str]:
        """Where a server may be running now. The first is the default."""

    def connect(self, address: str) -> Backend: ...
