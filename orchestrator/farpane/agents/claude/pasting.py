"""Turning a message into pastes that Claude Code takes as typed."""

import re
import unicodedata

from farpane.agents import texts
from farpane.refusal import Refusal

# A paste of over 800 UTF-16 units or 3 lines is stored as <pasted_content>, which the model is told may
# not be the user's words. Several smaller ones stay verbatim.
_LONGEST = 390
_MOST_BREAKS = 2

# A direction mark makes Claude Code ask for a second Enter, and is then removed anyway.
_DIRECTION = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_IMAGE_SUFFIX = re.compile(r"\.(png|jpe?g|gif|webp)(?=['\"]?\s*$)", re.IGNORECASE)
# Without a space after these, Enter would edit or complete instead of sending.
_UNFINISHED = re.compile(r"(\\|[:@]\S*)$")
_EXITS = {"exit", "quit", ":q", ":q!", ":wq", ":wq!"}


def check(text: str) -> None:
    if texts.clean(text).strip() in _EXITS:
        raise Refusal("would_exit", "That word alone would close Claude Code. To close it, send /exit.")


def message_pastes(text: str) -> tuple[str, ...]:
    return _split(texts.as_message(_DIRECTION.sub("", text)))


def field_pastes(text: str) -> tuple[str, ...]:
    # Unlike a message, an answer is not trimmed, so it gets a space only where it needs one.
    text = texts.clean(_DIRECTION.sub("", text)).strip()
    return _split(text + " " if _UNFINISHED.search(text[-80:]) else text)


def _split(text: str) -> tuple[str, ...]:
    pastes: list[str] = []
    start = 0
    while start < len(text):
        end = _end(text, start)
        pastes.append(text[start:end])
        start = end
    return tuple(pastes)


def _end(text: str, start: int) -> int:
    lines = text[start : start + _LONGEST].split("\n")[: _MOST_BREAKS + 1]
    # A tab becomes four spaces before the length is judged.
    paste = "\n".join(lines)
    while len(paste) + 3 * paste.count("\t") > _LONGEST:
        paste = paste[: len(paste) // 2]
    # A paste that ends in an image's name is taken for the image.
    if image := _IMAGE_SUFFIX.search(paste):
        return start + image.end() - 1
    end = start + len(paste)
    # Each paste is normalised by itself, so keep a letter with its marks and an emoji whole.
    whole = (at for at in range(end, start, -1) if at == len(text) or not _joined(text[at - 1], text[at]))
    return next(whole, end)


def _joined(before: str, after: str) -> bool:
    return unicodedata.category(before) == "Cf" or unicodedata.category(after) in (
        "Cf",
        "Mn",
        "Mc",
        "Me",
        "Sk",
    )
