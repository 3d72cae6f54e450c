"""Highlighted code. Pygments is imported on first use, since a lexer takes up to 30 ms to load."""

import html
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from farpane.render.text import escape, revealed

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Lexers are regular expressions. Some take quadratic time, and no other thread runs during a match.
MAX_HIGHLIGHTED = 16_000
MAX_HIGHLIGHTED_LINE = 500

_UNSTYLED = {"", "w", "n", "p", "err"}
# Several languages claim each of these.
_SHARED_SUFFIXES = {
    ".h": "c",
    ".html": "html",
    ".m": "objective-c",
    ".pl": "perl",
    ".r": "r",
    ".sql": "sql",
    ".xml": "xml",
}


def code_block(text: str, language: str | None = None) -> str:
    code = revealed(text).removesuffix("\n")
    if not language:
        return f'<pre class="code"><code>{escape(code)}</code></pre>'
    name = language[:40].lower()
    return f'<pre class="code" data-language="{html.escape(name)}"><code>{_spans(code, name)}</code></pre>'


def highlighted_lines(lines: Sequence[str], language: str) -> list[str]:
    """The HTML of each line. A span never crosses the end of one."""
    rendered = [""]
    for style, text in _runs("\n".join(map(revealed, lines)), language):
        first, *rest = (_span(style, piece) for piece in text.split("\n"))
        rendered[-1] += first
        rendered += rest
    return rendered[: len(lines)]


@lru_cache(256)
def language_of(path: str) -> str:
    """Pygments' name for the language of a file with this name, or nothing."""
    from pygments.lexers import get_all_lexers

    name = PurePosixPath(path).name
    if preferred := _SHARED_SUFFIXES.get(PurePosixPath(name).suffix.lower()):
        return preferred
    claims = [
        (len(pattern), aliases[0])
        for _, aliases, patterns, _ in get_all_lexers(plugins=False)
        for pattern in patterns
        if aliases and _fits(name, pattern)
    ]
    return max(claims, key=lambda claim: claim[0])[1] if claims else ""


def _fits(name: str, pattern: str) -> bool:
    """fnmatch would compile each of a thousand patterns, nearly all of which are plain suffixes."""
    if pattern.startswith("*.") and pattern[2:].isalnum():
        return name.lower().endswith(pattern[1:].lower())
    return fnmatchcase(name, pattern)


def _spans(code: str, language: str) -> str:
    return "".join([_span(style, text) for style, text in _runs(code, language)])


def _span(style: str, text: str) -> str:
    return f'<span class="{style}">{escape(text)}</span>' if style and text else escape(text)


def _runs(code: str, language: str) -> list[tuple[str, str]]:
    """The code in pieces, each with its style."""
    if (
        len(code) > MAX_HIGHLIGHTED
        or language not in _languages()
        or max(map(len, code.split("\n"))) > MAX_HIGHLIGHTED_LINE
    ):
        return [("", code)]
    # Many rules match only up to a newline.
    source = code + "\n"
    tokens = _lexer(language).get_tokens_unprocessed(source)
    runs = [
        (style, "".join([token[2] for token in run]))
        for style, run in groupby(tokens, lambda token: _style(token[1]))
    ]
    if "".join([text for _, text in runs]) != source:  # a few lexers drop or rewrite text
        return [("", code)]
    runs[-1] = (runs[-1][0], runs[-1][1][:-1])
    return runs


@cache
def _languages() -> frozenset[str]:
    """Asking Pygments for any other name would make it search every installed package for plugins."""
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _style(token: tuple[str, ...]) -> str:
    from pygments.token import STANDARD_TYPES

    styles = {tuple(kind): style for kind, style in STANDARD_TYPES.items()}
    while token not in styles:
        token = token[:-1]
    return "" if styles[token] in _UNSTYLED else styles[token]
