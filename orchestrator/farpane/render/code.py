"""Highlighted code. Pygments is imported on first use, since a lexer takes up to 30 ms to load."""

import html
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from farpane.render.text import escape, revealed

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Lexers are regular expressions. Some take quadratic time, and no other thread runs during a match.
MAX_HIGHLIGHTED = 16_000
MAX_HIGHLIGHTED_LINE = 500

_UNSTYLED = {"", "w", "n", "p", "err"}


def code_block(text: str, language: str | None = None) -> str:
    code = revealed(text).removesuffix("\n")
    if not language:
        return f'<pre class="code"><code>{escape(code)}</code></pre>'
    name = language[:40].lower()
    return f'<pre class="code" data-language="{html.escape(name)}"><code>{_spans(code, name)}</code></pre>'


def _spans(code: str, language: str) -> str:
    if (
        len(code) > MAX_HIGHLIGHTED
        or language not in _languages()
        or max(map(len, code.split("\n"))) > MAX_HIGHLIGHTED_LINE
    ):
        return escape(code)
    # Many rules match only up to a newline.
    source = code + "\n"
    tokens = _lexer(language).get_tokens_unprocessed(source)
    runs = [
        (style, "".join([token[2] for token in run]))
        for style, run in groupby(tokens, lambda token: _style(token[1]))
    ]
    if "".join([text for _, text in runs]) != source:  # a few lexers drop or rewrite text
        return escape(code)
    runs[-1] = (runs[-1][0], runs[-1][1][:-1])
    return "".join(
        [f'<span class="{style}">{escape(text)}</span>' if style else escape(text) for style, text in runs]
    )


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
