"""How text goes into FTS5 and comes out of it. Pure."""

import re
import unicodedata

from farpane.render.text import escape, plain

# Control characters, which `plain` has taken out of the text and FTS5 takes for spaces.
OPEN, CLOSE, _GAP = "\x02", "\x03", "\x1f"

_BEFORE, _LENGTH = 40, 160
# FTS5 splits only at spaces and punctuation. In scripts without them, each character is made a word
# and a query becomes a phrase: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    r"\uff66-\uff9f\U00020000-\U0003ffff]"
)
# Markdown's emphasis, fences, headings and tables, which mean nothing on one line.
_MARKUP = re.compile(r"(?m)\*\*|`+|^#+ |^\|[-:| ]+\|$|(?<![^ \n])\|(?= |$)")
_ACCENT = re.compile(r"[\u0300-\u036f]")


def indexed(text: str) -> str:
    text = plain(text)
    return (
        text if text.isascii() else _UNSPACED.sub(rf"{_GAP}\g<0>{_GAP}", unicodedata.normalize("NFC", text))
    )


def expression(query: str) -> str:
    """Every word, as a prefix. Quoting keeps the user's text from being syntax. Empty with no words."""
    words = (word for word in dict.fromkeys(plain(query).split()) if any(map(str.isalnum, word)))
    return " ".join('"{}"*'.format(indexed(word).replace('"', " ")) for word in words)


def folded(text: str) -> str:
    """Without case and accents, as the index compares words."""
    return _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))


def snippet(highlighted: str) -> str:
    """One line of HTML around the first match, from indexed text with its matches between OPEN and CLOSE."""
    before, _, rest = highlighted.replace(_GAP, "").partition(OPEN)
    lead, trail = before[-_BEFORE:], rest[:_LENGTH]
    if lead != before:
        lead = "…" + lead.split(" ", 1)[-1]
    text = f"{lead}{OPEN}{trail}".removesuffix(OPEN)
    text += CLOSE * (text.count(OPEN) - text.count(CLOSE)) + "…" * (trail != rest)
    return escape(" ".join(_MARKUP.sub("", text).split())).replace(OPEN, "<mark>").replace(CLOSE, "</mark>")
