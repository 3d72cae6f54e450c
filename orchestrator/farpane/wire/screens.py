"""The live screen, and the turn in progress as the screen shows it."""

from typing import Annotated, Literal

from msgspec import Meta

from farpane.wire.base import SessionParams, Wire

KeyName = Literal[
    "escape", "tab", "shift+tab", "enter", "space", "backspace",
    "up", "down", "left", "right", "pageup", "pagedown", "home", "end", "ctrl+end",
    "ctrl+a", "ctrl+b", "ctrl+c", "ctrl+d", "ctrl+e", "ctrl+k", "ctrl+l",
    "ctrl+o", "ctrl+r", "ctrl+s", "ctrl+t", "ctrl+u", "ctrl+x",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
]  # fmt: skip


class Run(Wire, omit_defaults=True, frozen=True):
    """Text in one style. A colour is an index into the 256-colour palette, or "#rrggbb"."""

    text: str
    fg: int | str | None = None
    bg: int | str | None = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    reverse: bool = False
    strike: bool = False


class ScreenView(Wire, frozen=True):
    session: str
    columns: int
    rows: tuple[tuple[Run, ...], ...]


class Activity(Wire, frozen=True):
    session: str
    line: str | None = None  # the agent's activity line, such as "Reading… (3s)"
    html: str = ""  # the reply that is being written; the transcript gets it only when it ends


class SeenParams(SessionParams, frozen=True):
    # The id of the dialog that the user sees, or null. Nothing is pressed if another has opened.
    dialog: str | None = None


class PressParams(SeenParams, kw_only=True, frozen=True):
    key: KeyName


class TypeParams(SeenParams, kw_only=True, frozen=True):
    text: Annotated[str, Meta(min_length=1, max_length=4096)]
