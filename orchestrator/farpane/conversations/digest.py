"""Records, taken in order, as the little that a session list needs. Pure."""

import re

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.transcripts import Facts, Message, Record, Reply, Shown, ToolResult
from farpane.render.text import plain

LINE_LENGTH = 160

_LEADING_MARKS = re.compile(r"^(?:[#>]+ |[-*+] |```.*|[-|: ]+$)")
_INLINE_MARKS = re.compile(r"\*\*|`|!?\[([^][]*)\]\([^()]*\)")


class Summary(Struct, frozen=True):
    title: str | None = None
    opening: str = ""  # the first message, to stand in for a title
    last_line: str = ""  # one plain line from the latest reply or message
    model: str | None = None
    effort: str | None = None
    context_tokens: int | None = None
    context_window: int | None = None
    cost_usd: float | None = None  # only as the agent reported it
    at: int | None = None  # of the last item


class Digest:
    def __init__(self) -> None:
        self.summary = Summary()
        self.results = 0
        self._custom_title: str | None = None
        self._title: str | None = None

    def take(self, record: Record) -> None:
        for entry in record.entries:
            if isinstance(entry, Facts):
                self._learn(entry)
            elif isinstance(entry, ToolResult):
                self.results += 1
            elif isinstance(entry, Shown):
                line = _line(entry) or self.summary.last_line
                self.summary = replace(self.summary, last_line=line, at=record.at or self.summary.at)
                self._note_opening(entry)

    def take_titles(self, record: Record) -> None:
        for entry in record.entries:
            if isinstance(entry, Facts):
                self._learn(Facts(custom_title=entry.custom_title, title=entry.title))
            elif isinstance(entry, Shown):
                self._note_opening(entry)

    def _note_opening(self, entry: Shown) -> None:
        if isinstance(entry, Message) and entry.kind != "command" and not self.summary.opening:
            self.summary = replace(self.summary, opening=_line(entry))

    def _learn(self, facts: Facts) -> None:
        if facts.custom_title is not None:
            self._custom_title = _one_line(facts.custom_title)
        if facts.title is not None:
            self._title = _one_line(facts.title)
        known = self.summary
        self.summary = replace(
            known,
            title=self._custom_title or self._title or None,
            model=facts.model or known.model,
            effort=facts.effort or known.effort,
            context_tokens=facts.context_tokens or known.context_tokens,
            context_window=facts.context_window or known.context_window,
            cost_usd=known.cost_usd if facts.cost_usd is None else facts.cost_usd,
        )


def _line(entry: Shown) -> str:
    if isinstance(entry, Message):
        return _one_line(entry.text)
    if isinstance(entry, Reply):
        lines = (_LEADING_MARKS.sub("", line.strip()) for line in entry.markdown[:2000].split("\n"))
        return _one_line(_INLINE_MARKS.sub(r"\1", next(filter(None, lines), "")))
    return ""


def _one_line(text: str) -> str:
    line = " ".join(plain(text[:2000]).split())
    return line if len(line) <= LINE_LENGTH else line[: LINE_LENGTH - 1] + "…"
