"""Changes to a file's text that keep its line endings and byte order mark. Pure."""

import re

from farpane.projects.excerpts import MAX_BYTES, is_binary
from farpane.refusal import Refusal

_BOM = "\ufeff"
_NEWLINE = re.compile(r"\r?\n")


def require_text(data: bytes) -> bytes:
    if is_binary(data):
        raise Refusal("binary", "That is a binary file. Use run_command to work with it.")
    return data


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("too_large", f"The file would be over {MAX_BYTES // 1_000_000} MB.")


def rewritten(data: bytes, content: str) -> bytes:
    text = _decoded(data)
    mark = _BOM if text.startswith(_BOM) and not content.startswith(_BOM) else ""
    return (mark + _ended_like(text, content)).encode()


def edited(data: bytes, old: str, new: str, every: bool) -> bytes:
    text = _decoded(data)
    if not old:
        raise Refusal("no_match", "old_text is empty. To replace a whole file, use write_file.")
    wanted, flat = old.replace("\r\n", "\n"), text.replace("\r\n", "\n")
    first = flat.find(wanted)
    if first < 0:
        raise Refusal("no_match", "old_text is not in the file. Read it again and copy the text exactly.")
    if not every and (second := flat.find(wanted, first + 1)) >= 0:
        one, other = (flat.count("\n", 0, place) + 1 for place in (first, second))
        raise Refusal(
            "ambiguous",
            f"old_text is in the file more than once, first at lines {one} and {other}. "
            "Include more of the text around it, or set replace_all.",
        )
    require_small(flat.count(wanted) * len(new))  # before so much is built in memory
    replacement = _ended_like(text, new)
    pattern = _NEWLINE.pattern.join(map(re.escape, wanted.split("\n")))
    return re.sub(pattern, lambda _: replacement, text).encode()


def _decoded(data: bytes) -> str:
    try:
        return require_text(data).decode()
    except UnicodeDecodeError:
        raise Refusal("not_utf8", "That file is not UTF-8. Use run_command to change it.") from None


def _ended_like(text: str, new: str) -> str:
    if "\n" not in text:
        return new
    return _NEWLINE.sub("\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n", new)
