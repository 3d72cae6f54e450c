"""What a list shows of a transcript, read from its two ends so that its size does not matter."""

from pathlib import Path

from msgspec import Struct

from farpane.agents.history import History, Labels
from farpane.agents.transcripts import Message, Reply, Segment, ToolCall, Transcripts
from farpane.conversations.lines import Lines, open_lines
from farpane.history.homes import Home
from farpane.render.text import first_line, plain

WINDOW = 64 * 1024  # Claude Code repeats its titles, to keep them this near the end
OPENING_WITHIN = 8_000_000
TITLE_LENGTH = 120


class Outline(Struct, frozen=True, gc=False):
    cwd: str
    opening: str  # the first message
    early: Labels
    late: Labels
    whole: bool  # nothing lies between the two ends
    continues: bool  # from another file

    def title(self, name: str | None = None, between: Labels | None = None) -> str:
        """`name` is one that is kept outside the transcript, and `between` what the search index has read."""
        labels = (self.early.then(between) if between and not self.whole else self.early).then(self.late)
        choices = name, labels.name, labels.recap, labels.title, self.opening
        return next(filter(None, map(one_line, filter(None, choices))), "Untitled conversation")


def read_outline(home: Home, conversation: str, path: Path) -> Outline | None:
    """None for a subagent's transcript, or one in which nothing has been said. Raises OSError."""
    with open_lines([Segment(path)]) as lines:
        whole = lines.size <= 2 * WINDOW
        head = lines.read(0, lines.size if whole else WINDOW)
        tail = head if whole else lines.read(lines.size - WINDOW, lines.size)
        origin = home.history.origin(path, head, tail)
        if origin.aside:
            return None
        if origin.continues:
            with open_lines(home.transcripts.locate(home.path, conversation)) as chain:
                opening = _opening(home.transcripts, chain)
        else:
            opening = _opening(home.transcripts, lines)
    if opening is None:
        return None
    early, late = Labels() if whole else labels_in(home.history, head), labels_in(home.history, tail)
    return Outline(origin.cwd, one_line(opening), early, late, whole, origin.continues)


def labels_in(history: History, stretch: bytes) -> Labels:
    marked: dict[int, int] = {}  # where each line begins, and ends
    for mark in history.label_marks:
        end = 0
        while (found := stretch.find(mark, end)) >= 0:
            end = stretch.find(b"\n", found) + 1 or len(stretch)
            marked[stretch.rfind(b"\n", 0, found) + 1] = end
    labels = Labels()
    for start in sorted(marked):
        labels = labels.then(history.labels(stretch[start : marked[start]]))
    return labels


def one_line(text: str) -> str:
    return first_line(" ".join(plain(text[:2000]).split()), TITLE_LENGTH)


def _opening(transcripts: Transcripts, lines: Lines) -> str | None:
    """A command counts only if the model answers it: /clear alone makes no conversation."""
    command, formats = "", set[bool | None]()
    for _, end, data in lines.forward(0, lines.size):
        if end > OPENING_WITHIN or data is None:
            return command
        if (record := transcripts.read(data)) is None:
            continue
        if record.aside:
            return None
        formats.add(record.known)
        for entry in record.entries:
            if isinstance(entry, Message):
                if entry.kind == "prompt":
                    return entry.text
                command = entry.text
            elif isinstance(entry, Reply | ToolCall):
                return command
    # One in an unknown format is listed, so that opening it can say so.
    return "" if False in formats and True not in formats else None
