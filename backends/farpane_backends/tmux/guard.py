"""A Guard as a tmux format, so that tmux takes the last look and presses in one step."""

import re
import sys
import time

from farpane_backends.protocol import Guard, Pane
from farpane_backends.tmux.client import PATIENCE

TERMINAL = "#{pid}-#{pane_id}-#{pane_pid}"
# A whole tmux command must fit in 16 kB. Rows are taken from the bottom, where the options are.
_BUDGET = 6000
# `#(…)` in a format runs a shell, so format syntax in screen text is never escaped: it becomes a wildcard.
_FORMAT_SYNTAX = re.compile(r"[#,{}]")
_REGEX_SYNTAX = re.compile(r"[.^$*+?()\[|\\]")
# From 3.6 a screen keeps its tabs, which a guard's lines have as spaces.
_BLANKS = re.compile("[ \t]+")


def condition(pane: Pane, guard: Guard) -> str:
    """A format that expands to 1 only while `pane` is as `guard` saw it."""
    # A stopped server runs what it was sent when it wakes, long after we reported the failure.
    deadline = int(time.time() + PATIENCE) - 1
    facts = [
        (TERMINAL, pane.terminal),
        ("#{pane_in_mode}#{pane_synchronized}#{pane_input_off}#{pane_dead}", "0000"),
        (f"#{{e|<=:#{{T;l:%s}},{deadline}}}", "1"),
        (f"#{{m/r:{_pattern(guard.foreground)},#{{pane_current_command}}}}", "1"),
    ]
    lines = [line.rstrip(" \t") for line in guard.lines]
    room = _BUDGET
    for line in (lines[row] for row in reversed(guard.rows)):
        pattern = _pattern(line)
        if (room := room - len(pattern.encode()) - 12) < 0:
            break
        if _searchable(line):
            # `C` gives the number of the first line that matches.
            first = next(n for n, other in enumerate(lines, 1) if _alike(line, other))
            facts.append((f"#{{C/r:{pattern}}}", str(first)))
    asked, expected = zip(*facts, strict=True)
    # From 3.7, what is left of a format after 100 ms expands to nothing, and nothing equals nothing.
    return f"#{{?#{{==:{'/'.join(asked)},{'/'.join(expected)}}},1,0}}"


def _pattern(text: str) -> str:
    spaced = _BLANKS.sub(_BLANKS.pattern, _REGEX_SYNTAX.sub(r"\\\g<0>", text))
    return "^" + _FORMAT_SYNTAX.sub("[^ \t]", spaced) + "$"


def _alike(line: str, other: str) -> bool:
    """Whether the pattern of `line` matches `other`, with no pattern to compile."""
    line, other = _BLANKS.sub(" ", line), _BLANKS.sub(" ", other)
    return len(line) == len(other) and all(
        ours == theirs or (theirs != " " and _FORMAT_SYNTAX.match(ours))
        for ours, theirs in zip(line, other, strict=True)
    )


def _searchable(line: str) -> bool:
    # tmux trims a line with isspace(), which on macOS also takes these bytes off a UTF-8 character.
    return bool(line) and not (sys.platform == "darwin" and line.encode()[-1] in b"\x85\xa0")
