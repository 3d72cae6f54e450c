"""Terminal input, as keys and text."""

import re
from typing import NamedTuple

_NAMES = {
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\x7f": "backspace",
    "\x03": "ctrl+c",
    "\x04": "ctrl+d",
    "\x13": "ctrl+s",
    "\x15": "ctrl+u",
    "\x1b": "escape",
    "\x1b[A": "up",
    "\x1b[B": "down",
    "\x1b[Z": "shift+tab",
}
_PASTE_START = "\x1b[200~"
_TOKEN = re.compile(r"\x1b\[200~(?P<pasted>.*?)\x1b\[201~|\x1b\[[0-9;]*[@-~]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b\[[0-9;]*")


class Key(NamedTuple):
    name: str  # "text" for a typed character, "paste", or a key's name
    text: str = ""


def read_keys(received: str) -> tuple[list[Key], str]:
    """The whole keys in `received`, and the rest, which needs more input."""
    keys: list[Key] = []
    for match in _TOKEN.finditer(received):
        token = match[0]
        if token == _PASTE_START or _UNFINISHED.fullmatch(received, match.start()):
            return keys, received[match.start() :]
        if match["pasted"] is not None:
            text = match["pasted"].replace("\r", "\n").replace("\t", "    ")
            keys.append(Key("paste", re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", "", text)))
        elif token in _NAMES:
            keys.append(Key(_NAMES[token]))
        elif token >= " ":
            keys.append(Key("text", token))
    return keys, ""


def edited(text: str, key: Key) -> str:
    """A text field's content after `key`."""
    match key.name:
        case "backspace":
            return text[:-1]
        case "ctrl+u":
            return text.rpartition("\n")[0]
    return text + key.text
