"""Reading a whole Claude Code screen. Pure: no cursor, title or status file helps."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from farpane.agents.claude.dialogs import HINT, read_dialog
from farpane.agents.claude.modes import BYPASS, read_mode
from farpane.agents.composer import Box, find_composer
from farpane.agents.reading import DESK_TYPING, SHELL_MODE, Reading, Shown
from farpane.agents.turn import Marks, read_turn
from farpane.terminal.screen import PLAIN, Line, Screen
from farpane.wire.dialogs import Obstacle

_SCROLLED = Obstacle("scrolled_away", "The dialog is scrolled out of view at the desk.", "Scroll to it")
_DRAFT = Obstacle("desk_draft", "A half-typed message at the desk has the keyboard.", "Set the draft aside")
_STASH_FULL = Obstacle(
    "desk_draft", "A half-typed message at the desk has the keyboard, and another is already set aside."
)
_TRANSCRIPT = Obstacle("other_view", "The pane is showing the detailed transcript.", "Close the transcript")
_AGENTS = Obstacle("other_view", "The pane is showing the list of agents. Pick one on the screen.")

_MARKS = Marks(
    bullets=("● ", "⏺ "),  # the second on macOS
    spinner=re.compile(r"[·✢✳✶✻✽*] (?=.*(…|retrying))"),
    not_prose=re.compile(r"⎿|^. ([A-Z]\w*\(|.*…$)"),
    queued=re.compile("⎿  Queued"),
)
_AWAITS = re.compile(r"Waiting for your answer \(ctrl\+end\)", re.IGNORECASE)
_HELD = re.compile(r"Waiting for (permission|your answer|input)…")
_DISABLED = re.compile(r"your (message|draft)\b")
_EFFORT = re.compile(r"(\w+) · /effort")
_SET_MODEL = re.compile(r"Set model to (.+?) (for|and) ")
_BANNER = re.compile(r" ?[▐▝][▐▛█▜▝▘▌▀ ]+ {2}([A-Z][a-z]+ [\d.]+)(?: ·|$)")


def read_screen(screen: Screen) -> Reading:
    lines = _unboxed(screen.filled())
    if box := find_composer(lines, screen.columns, prompts="❯>!"):
        return _with_composer(lines, box, screen.columns)
    everything = range(len(lines))
    foot = " ".join(line.words for line in lines[-3:])
    if _AWAITS.search(foot):
        return _scrolled_away(everything[-3:])
    if lines and lines[-1].words.startswith("Showing detailed transcript"):
        return Reading("unknown", everything[-2:], obstacle=_TRANSCRIPT, remedy=("ctrl+o",))
    if lines and not lines[-1].indent and HINT.search(lines[-1].text):
        lines = [_set_in(line) for line in lines]
    if found := read_dialog(_with_warning_set_in(lines), screen.columns):
        dialog, top = found
        return Reading("blocked", everything[top:], dialog, obstacle=DESK_TYPING if dialog.field else None)
    if lines and lines[-1].indent and HINT.search(foot):
        return Reading("blocked", everything, Shown("unknown"))
    return Reading("unknown", everything)


def _scrolled_away(rows: range) -> Reading:
    return Reading("blocked", rows, Shown("unknown"), obstacle=_SCROLLED, remedy=("ctrl+end",))


def _with_composer(lines: Sequence[Line], box: Box, columns: int) -> Reading:
    rows = range(box.top, box.bottom + 1)
    mode = read_mode(box.footer)
    if mode is None and re.match(r"enter to \w", box.footer):  # that composer would begin a new session
        return Reading("unknown", rows, obstacle=_AGENTS)
    above = lines[: box.top]
    near = [line for line in above if line.text][-3:]
    turn = read_turn(above, columns, _MARKS)
    notices = box.footer + "".join(line.text for line in above[-1:] if line.indent)
    effort = _EFFORT.search(notices)
    models = (_SET_MODEL.search(notices), *(_BANNER.match(line.text) for line in above[:5]))
    reading = Reading(
        "working" if turn.activity or "esc to interrupt" in box.footer.lower() else "idle",
        rows,
        composer=replace(box.composer, stashed="stashed" in notices, modal="-- INSERT --" in box.footer),
        mode=mode,
        ungated=mode == BYPASS if mode else None,
        model=next((match[1] for match in models if match), None),
        effort=effort[1] if effort else None,
        activity=turn.activity,
        reply=turn.reply,
        reply_cut=turn.reply_cut,
    )
    if box.composer.shell:
        if box.composer.draft:
            return replace(reading, obstacle=SHELL_MODE)
        return replace(
            reading, obstacle=replace(SHELL_MODE, remedy="Leave shell mode"), remedy=("backspace",)
        )
    # Replies can hold these words too, but not in Claude Code's own grey.
    own = [line for line in near if line.style != PLAIN or not any(map(_is_styled, lines))]
    scrolled = any(_AWAITS.search(line.text) for line in near if _ends_styled(line) or line in own)
    if scrolled and not box.composer.draft:
        return _scrolled_away(rows)
    if box.composer.draft and (
        dialog := Shown("unknown") if scrolled else _disabled_dialog(above, own, columns)
    ):
        stuck = replace(reading, status="blocked", dialog=dialog, reply=())
        if "stashed" in notices:
            return replace(stuck, obstacle=_STASH_FULL)
        return replace(stuck, obstacle=_DRAFT, remedy=("ctrl+s",))
    if own and own[-1] is near[-1] and _HELD.fullmatch(own[-1].words):
        return replace(reading, status="blocked")  # the dialog is held back until the typing stops
    return reading


def _is_styled(line: Line) -> bool:
    return line.style != PLAIN


def _ends_styled(line: Line) -> bool:
    return line.styles[len(line.text) - 1] != PLAIN


def _disabled_dialog(above: Sequence[Line], own: Sequence[Line], columns: int) -> Shown | None:
    if not any(_DISABLED.search(line.text) for line in own):
        return None
    found = read_dialog(above, columns, pointed=False)
    return found[0] if found else Shown("unknown")


def _set_in(line: Line) -> Line:
    """Older versions draw questions with no margin."""
    return line if not line.text or line.text[0] in "─●⏺" else Line(" " + line.text, (PLAIN, *line.styles))


def _with_warning_set_in(lines: Sequence[Line]) -> Sequence[Line]:
    """The paragraph that stands for a write too large to show has no margin, in 2.1.358."""
    start = next((row for row, line in enumerate(lines) if line.text.startswith("Proposed content is")), None)
    if start is None:
        return lines
    end = next((row for row in range(start, len(lines)) if not lines[row].text), start)
    return [*lines[:start], *map(_set_in, lines[start:end]), *lines[end:]]


def _unboxed(lines: Sequence[Line]) -> list[Line]:
    """Older versions draw dialogs and the composer in boxes. Redraw those as they look between rules."""
    plain = []
    prompt = False
    for row, line in enumerate(lines):
        text = line.text
        if text.startswith("╭") and text.endswith("╮"):
            prompt = any(other.text.startswith(("│ > ", "│ ! ")) for other in lines[row + 1 : row + 2])
            line = Line("─" * len(text), line.styles)
        elif text.startswith("╰") and text.endswith("╯"):
            line = Line("─" * len(text) if prompt else "", line.styles)
        elif text.startswith("│") and text.endswith("│"):
            line = line.cut(2 if prompt else 1, len(text) - 1)
        plain.append(line)
    return plain
