"""What is true of a message's text for every agent."""

import re
from pathlib import Path
from typing import NamedTuple

from farpane.terminal.wrapping import squash

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BREAK = re.compile("\r\n?|[\x85\u2028\u2029]")
_CHIP = re.compile(r"\[Image#\d+\]")
_COMMAND = re.compile(r"\s*/[\w:-]+(\s|$)")


class Wording(NamedTuple):
    """A message as it goes into a composer."""

    text: str
    images: tuple[Path, ...] = ()


def bare(text: str) -> str:
    """For comparing a message with what a composer or a transcript has of it."""
    return _CHIP.sub("", squash(text))


def chips(text: str) -> int:
    """How many images a composer shows."""
    return len(_CHIP.findall(squash(text)))


def is_command(text: str) -> bool:
    return _COMMAND.match(text) is not None


def clean(text: str) -> str:
    """With plain line breaks, and no control character that could end a paste early."""
    return _CONTROL.sub("", _BREAK.sub("\n", text))


def as_message(text: str) -> str:
    """A leading "!" would run in a shell. With no space at the end, Enter may edit or complete instead."""
    text = clean(text).lstrip("\n").rstrip()
    return " " * (squash(text[:100]).startswith("!") and text[0] != " ") + text + " "
