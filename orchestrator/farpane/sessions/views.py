"""Live views of a pane. They cost nothing until someone watches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from msgspec.structs import astuple

from farpane.feed import Cancel, Feed
from farpane.render.text import escape
from farpane.sessions.binding import Binding
from farpane.sessions.lookout import Lookout
from farpane.sessions.looks import Look
from farpane.sessions.verdict import Verdict
from farpane.terminal.screen import Line, Screen
from farpane.terminal.wrapping import reflow
from farpane.wire.screens import Activity, Run, ScreenView

View = TypeVar("View", ScreenView, Activity)

_PERIOD = 0.25


class _Live(ABC, Generic[View]):
    def __init__(self, session: str, lookout: Lookout) -> None:
        self._session, self._lookout = session, lookout
        self._watchers: Feed[View] = Feed()
        self._last: View | None = None
        lookout.looks.listen(self._see)
        lookout.keep_pace(lambda: _PERIOD if self._watchers and self._moves() else None)

    async def current(self) -> View:
        self._last = self._draw(await self._lookout.look())
        return self._last

    def watch(self, listener: Callable[[View], None]) -> Cancel:
        self._lookout.cue()
        return self._watchers.listen(listener)

    def _see(self, look: Look) -> None:
        if not self._watchers:
            self._last = None
        elif (view := self._draw(look)) != self._last:
            self._last = view
            self._watchers.publish(view)

    def _moves(self) -> bool:
        return True

    @abstractmethod
    def _draw(self, look: Look) -> View: ...


class ScreenFeed(_Live[ScreenView]):
    _drawn: Screen | None = None

    def _draw(self, look: Look) -> ScreenView:
        if self._last and look.screen is self._drawn:
            return self._last
        self._drawn = look.screen
        return ScreenView(self._session, look.screen.columns, tuple(map(_runs, look.screen.lines)))


def _runs(line: Line) -> tuple[Run, ...]:
    text = line.text.ljust(len(line.styles))  # trailing spaces can be a cursor or a coloured bar
    runs = []
    start = 0
    for style, cells in groupby(line.styles):
        end = start + len(list(cells))
        runs.append(Run(text[start:end], *astuple(style)))
        start = end
    return tuple(runs)


class ActivityView(_Live[Activity]):
    def __init__(self, session: str, lookout: Lookout, verdict: Verdict, binding: Binding) -> None:
        super().__init__(session, lookout)
        self._verdict, self._binding = verdict, binding
        self._rows: list[str] = []
        self._landed: list[str] = []  # prose that is still on screen, but is in the transcript by now
        self._item: int | None = None

    def _moves(self) -> bool:
        return self._verdict.status == "working"

    def _draw(self, look: Look) -> Activity:
        reading, summary = look.reading, self._binding.summary
        item = summary.at
        rows = stitch(self._rows, reading.reply) if reading.reply_cut else list(reading.reply)
        # The spinner is hidden while text streams.
        streaming = self._moves() and reading.activity is None
        recorded = item != self._item if self._last else _quotes(rows, summary.last_line)
        if not streaming and (recorded or not self._moves()):
            self._landed = rows
        self._rows, self._item = rows, item
        if not self._moves():
            return Activity(self._session)
        text = "" if rows == self._landed else reflow(rows, look.screen.columns, margin=2)
        return Activity(
            self._session, reading.activity, f'<div class="text">{escape(text)}</div>' if text else ""
        )


def _quotes(rows: Sequence[str], line: str) -> bool:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    return letters(line) in letters("".join(rows))


def stitch(known: Sequence[str], visible: Sequence[str]) -> list[str]:
    """A reply whose beginning has scrolled away, from what was seen of it before."""
    for start in range(max(len(known) - 4 * len(visible), 0), len(known) - 1):
        # The last row that we knew may have grown since.
        if list(known[start:-1]) == list(visible[: len(known) - 1 - start]) and any(known[start:-1]):
            return [*known[:start], *visible]
    return list(visible)
