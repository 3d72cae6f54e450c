"""Pages of numbered lines. Pure."""

from collections.abc import Callable, Iterable, Sequence

from farpane.render.code import MAX_HIGHLIGHTED, language_of
from farpane.render.diff import Line
from farpane.wire.projects import Excerpt

MAX_BYTES = 5_000_000  # of a file or a diff
PAGE_LINES = 400
MAX_LINE = 2_000  # characters

TOO_LARGE = f"is over {MAX_BYTES // 1_000_000} MB, too large to show."


def is_binary(data: bytes) -> bool:
    """As git decides it."""
    return b"\0" in data[:8000]


def lines_of(data: bytes) -> list[str]:
    """Only a line feed ends a line, as for git, so that the numbers agree."""
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def excerpt(
    path: str, lines: Iterable[Line], start: int, draw: Callable[[Sequence[Line], str], str]
) -> Excerpt:
    """As many lines as can be highlighted at once. `start` of them came before these."""
    page: list[Line] = []
    size, following, note = 0, None, None
    for line in lines:
        text = line.text[:MAX_LINE]
        size += len(text) + 1
        if len(page) == PAGE_LINES or size > MAX_HIGHLIGHTED:
            following = start + len(page)
            break
        if text != line.text:
            text, note = text + "…", f"Lines are cut at {MAX_LINE:,} characters."
        page.append(line._replace(text=text))
    return Excerpt(path, draw(page, language_of(path)), note, following)
