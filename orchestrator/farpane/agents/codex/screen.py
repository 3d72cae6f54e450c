"""Reading a whole Codex screen. Pure: no cursor or title helps."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from farpane.agents.codex.dialogs import read_dialog, read_floating
from farpane.agents.composer import Box, find_bare_composer, find_composer
from farpane.agents.reading import DESK_TYPING, SHELL_MODE, Reading, Shown
from farpane.agents.turn import Marks, read_turn
from farpane.terminal.screen import Line, Screen
from farpane.wire.dialogs import Obstacle
from farpane.wire.sessions import Mode

DEFAULT, PLAN = Mode("default", "Default", asks=True), Mode("plan", "Plan", asks=True)

_PAGER = Obstacle("other_view", "The pane is showing a long text over the dialog.", "Close it")
_ASIDE = Obstacle("question_waiting", "Codex has asked a question while it works.", "Open the question")

_MARKS = Marks(
    bullets=("• ",),
    spinner=re.compile(r"[•◦] (?=.*(\(\d[\dhms ]* •|…$))"),
    not_prose=re.compile(r"(?m)^ +[▸└]|^• (Ran|Edited|Added|Deleted|Explored|Model changed|Permission) "),
    queued=re.compile(r"• (Queued follow-up|Messages to be submitted)"),
)
_HINT = re.compile(r"\besc\b|\bq (to )?(close|quit)")
_MODEL = re.compile(r"(\S[^·]*?) (default|none|minimal|low|medium|high|xhigh|max|ultra|persistent)\b")
_FOOTER = re.compile(rf"\A(?!enter |esc |tab |Press ){_MODEL.pattern}.* · |\? for shortcuts|% context left")
_THREAD = re.compile(r"Session:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_VIEWS = re.compile(r"Session status|Resume a previous session")


def read_screen(screen: Screen) -> Reading:
    lines = screen.filled()
    everything = range(len(lines))
    box = find_composer(lines, screen.columns, prompts="›!")
    if box := box or find_bare_composer(lines, screen.columns, "›", _FOOTER):  # as under NO_COLOR
        return _with_composer(lines, box, screen.columns)
    if found := read_dialog(lines, screen.columns):
        dialog, top = found
        return Reading("blocked", everything[top:], dialog, obstacle=DESK_TYPING if dialog.field else None)
    if lines and lines[-1].words == "q close":
        return Reading("blocked", everything[-2:], Shown("unknown"), obstacle=_PAGER, remedy=("q",))
    if any(line.indent and _HINT.search(line.text) for line in lines[-3:]):
        return _view(lines)
    return Reading("unknown", everything)


def _view(lines: Sequence[Line]) -> Reading:
    """Something to browse rather than a list of choices."""
    titles = [(row, named[0]) for row, line in enumerate(lines) if (named := _VIEWS.search(line.text))]
    top, title = titles[-1] if titles else (0, "")
    thread = _THREAD.search("".join("".join(line.text.split()) for line in lines[top:]))
    conversation = thread[1] if thread and title == "Session status" else None
    rows = range(len(lines))[-2:]
    return Reading("blocked", rows, Shown("picker" if title else "unknown", title), conversation=conversation)


def _with_composer(lines: Sequence[Line], box: Box, columns: int) -> Reading:
    above = lines[: box.top]
    if found := read_floating(above, columns):
        dialog, rows = found
        return Reading("blocked", rows, dialog)
    # The footer says what Enter would do, so it is guarded too.
    rows = range(box.top, len(lines))
    hints = box.footer.rpartition("\n")[2]
    if hints.startswith("Browsing"):  # Enter would rewind
        return Reading("blocked", rows, Shown("picker"))
    turn = read_turn(above, columns, _MARKS)
    model = _MODEL.match(box.footer)
    reading = Reading(
        "working" if turn.activity or "esc to interrupt" in hints else "idle",
        rows,
        composer=box.composer,
        # A draft or a hint can take the mode's place, so only the usual hints tell that there is none.
        mode=PLAN if "Plan mode" in hints else DEFAULT if model and " for " in hints else None,
        model=model[1] if model else None,
        effort=model[2] if model else None,
        activity=turn.activity,
        reply=turn.reply,
        reply_cut=turn.reply_cut,
    )
    if box.composer.shell:
        return replace(reading, obstacle=SHELL_MODE)
    last = [line.text for line in above if line.text][-2:]
    if len(last) == 2 and re.fullmatch(r"  \? \d+ questions?.*", last[0]) and "to answer" in last[1]:
        return replace(reading, offer=_ASIDE, remedy=("shift+left",))
    return reading
