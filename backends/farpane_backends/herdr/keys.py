"""Pastes and keys as requests to herdr. Pure."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

# herdr has no name for these, so they go as xterm sends them: a number and a final character.
_UNNAMED = {"home": (1, "H"), "end": (1, "F"), "pageup": (5, "~"), "pagedown": (6, "~")}
_MODIFIERS = {"shift": 2, "ctrl": 5}
_BATCH = 30_000  # characters: herdr takes 1 MiB to a request, and 5 s at the most to read it


class Input(NamedTuple):
    method: str
    params: dict[str, object]


def inputs(pastes: Sequence[str], keys: Sequence[str]) -> list[Input]:
    return [*_pasted([text.replace("\n", "\r") for text in pastes]), *_pressed(keys)]  # as a terminal pastes


def _pasted(pastes: list[str]) -> Iterator[Input]:
    if len(pastes) == 1:  # herdr brackets it, if the program has asked for that
        yield Input("pane.send_input", {"text": pastes[0]})
        return
    batch = ""
    for text in pastes:
        if len(batch) > _BATCH:
            yield Input("pane.send_text", {"text": batch})
            batch = ""
        batch += f"\x1b[200~{text}\x1b[201~"
    if batch:
        yield Input("pane.send_text", {"text": batch})


def _pressed(keys: Sequence[str]) -> Iterator[Input]:
    for unnamed, run in groupby(keys, lambda key: key.rpartition("+")[2] in _UNNAMED):
        if unnamed:
            yield Input("pane.send_text", {"text": "".join(map(_sequence, run))})
        else:  # herdr encodes these for the keyboard mode that the program has chosen
            yield Input("pane.send_input", {"keys": ["space" if key == " " else key for key in run]})


def _sequence(key: str) -> str:
    modifier, _, name = key.rpartition("+")
    number, final = _UNNAMED[name]
    if modifier:
        return f"\x1b[{number};{_MODIFIERS[modifier]}{final}"
    return f"\x1b[{number}~" if final == "~" else f"\x1b[{final}"
