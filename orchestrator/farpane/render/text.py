"""Other people's text, made fit to show."""

import html
import re

_ESCAPE_CODE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?",
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Controls, bidi marks, and characters that draw nothing or pass for a space.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2000-\u200f"
    r"\u2028-\u202f\u205f-\u206f\u2800\u3164\ufe00-\ufe0d\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)


def escape(text: str) -> str:
    """For an element's content. An attribute needs `html.escape`."""
    return html.escape(text, quote=False)


def plain(text: str) -> str:
    """Without terminal escape codes and control characters."""
    if not _CONTROL.search(text):
        return text
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("", _ESCAPE_CODE.sub("", lines))


def revealed(text: str) -> str:
    """With every invisible character spelled out, so that what is approved is what was read."""
    return _INVISIBLE.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text.replace("\r\n", "\n"))


def first_line(text: str, limit: int) -> str:
    line, _, rest = text[: limit * 4].strip().partition("\n")
    return line[:limit].rstrip() + "…" if rest or len(line) > limit else line


def one_line(text: str) -> str:
    return " ".join(plain(text).split())
