"""Our own HTML as plain text, for a terminal."""

from html.parser import HTMLParser

from farpane.render.text import plain

_BLOCKS = {"p", "div", "pre", "li", "tr", "dt", "summary", "blockquote", "br", "hr", "button"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_EMPTY = {"br", "hr", "img", "input"}
# By an element's classes, or else its tag: what the style sheet would have shown before it.
_MARKS = {
    "line add": "+",
    "line del": "-",
    "line same": " ",
    "subject": " ",
    "more": "… ",
    "li": "- ",
    "dd": ": ",
    "img": "[image]",
    "video": "[video]",
}
_FOLDED = {"body", "stat"}  # of a tool call's card


def as_text(html: str) -> str:
    parser = _Transcriber()
    parser.feed(html)
    parser.close()
    return plain("\n".join([*parser.lines, parser.line])).strip("\n")


class _Transcriber(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.line = ""
        self._open: list[tuple[str, str]] = []  # each tag, and its classes

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = dict(attrs).get("class") or ""
        if not self._folded() and classes not in _FOLDED:
            if tag in _BLOCKS and self.line != _MARKS["li"]:
                self._end_line()
            self.line += _MARKS.get(classes) or _MARKS.get(tag, "")
            if tag in ("td", "th") and self.line:
                self.line += " | "
        if tag not in _EMPTY:
            self._open.append((tag, classes))

    def handle_endtag(self, tag: str) -> None:
        if tag not in _EMPTY and self._open:
            self._open.pop()
        if tag in _BLOCKS:
            self._end_line()

    def handle_data(self, data: str) -> None:
        between_blocks = data == "\n" and all(tag != "pre" for tag, _ in self._open)
        in_row = bool(self._open) and self._open[-1][0] == "tr"
        if not (self._folded() or in_row or (between_blocks and self.line in ("", _MARKS["li"]))):
            self.line += data

    def _folded(self) -> bool:
        return any(classes in _FOLDED for _, classes in self._open)

    def _end_line(self) -> None:
        if self.line:
            self.lines.append(self.line.removesuffix("\n"))
        self.line = ""
