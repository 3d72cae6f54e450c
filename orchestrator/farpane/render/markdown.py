"""Markdown as inert HTML. markdown-it is imported on first use, to keep it out of start-up."""

import re
from functools import cache
from typing import TYPE_CHECKING

from farpane.render.text import escape, plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Parsing costs time and memory for each mark and table cell. Past these, text is shown as it is.
MAX_CHARACTERS = 256_000
MAX_MARKS = 20_000

_TABLE_RULE = re.compile(r"^[ \t>:|-]+$", re.MULTILINE)


def markdown(text: str, media: list[str] | None = None) -> str:
    """The paths of the images and videos that it links to are added to `media`."""
    source = plain(text)
    if len(source) > MAX_CHARACTERS or _marks(source) > MAX_MARKS:
        return f'<div class="text">{escape(source)}</div>'
    rendered: str = _parser().render(source, {"media": [] if media is None else media})
    return rendered


def _marks(source: str) -> int:
    lines = source.count("\n")
    # A short table row is padded to the width of the rule above it.
    columns = max((rule.count("|") for rule in _TABLE_RULE.findall(source)), default=0)
    return lines * max(4, columns // 2) + 4 * source.count("[") + sum(map(source.count, "*_`~<&"))


@cache
def _parser() -> "MarkdownIt":
    from farpane.render.inert import inert_parser

    return inert_parser()
