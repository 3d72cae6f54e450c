"""The slider that /effort shows in place of a list.

──────────▲──────────────────────        or, in a narrow pane:    ‹ medium ›
low     medium     high     max
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from farpane.agents.reading import Choice
from farpane.terminal.screen import Line
from farpane.wire.dialogs import Option

_TRACK = re.compile(r" +(─*▲─*)(?: |$)")
_SINGLE = re.compile(r" +(‹ )?(\w+)( ›)?$")


class Slider(NamedTuple):
    row: int
    choices: tuple[Choice, ...]
    selected: int


def read_slider(lines: Sequence[Line]) -> Slider | None:
    for row in reversed(range(len(lines) - 1)):
        text = lines[row].text
        if text and not lines[row].indent:
            break
        if (track := _TRACK.match(text)) and (slider := _whole(row, track, lines[row + 1].text)):
            return slider
        if (single := _SINGLE.match(text)) and (single[1] or single[3]):
            steps = [(single[1], "‹", 1), (True, single[2], 2), (single[3], "›", 3)]
            choices = (Choice(Option(str(n), label), n, scrolls=n != 2) for shown, label, n in steps if shown)
            return Slider(row, tuple(choices), selected=2)
    return None


def _whole(row: int, track: re.Match[str], labels: str) -> Slider | None:
    words = [word for word in re.finditer(r"\S+", labels) if word.start() <= track.end(1)]
    if not words:
        return None
    knob = track.string.index("▲")
    nearest = min(words, key=lambda word: abs(word.start() + word.end() - 1 - 2 * knob))
    choices = (
        Choice(Option(str(n), word[0], checked=word is nearest or None), n) for n, word in enumerate(words, 1)
    )
    return Slider(row, tuple(choices), words.index(nearest) + 1)
