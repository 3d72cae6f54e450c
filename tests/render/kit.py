"""Checking that HTML can do nothing but be read."""

from html.parser import HTMLParser

ELEMENTS = {
    "a", "p", "br", "em", "strong", "code", "pre", "span", "div", "table", "thead", "tbody", "tr", "th", "td",
    "ul", "ol", "li", "hr", "details", "summary", "dl", "dt", "dd", "ins", "del", "s", "mark", "blockquote",
    "h1", "h2", "h3", "h4", "h5", "h6", "button", "img", "video",
}  # fmt: skip
ATTRIBUTES = {
    "class", "href", "rel", "target", "download", "src", "alt", "loading", "aria-label", "controls",
    "playsinline", "preload", "start", "open", "type", "data-language", "data-tool", "data-n",
    "data-conversation",
}  # fmt: skip
MEDIA = "/media?"


class Inert(HTMLParser):
    """Fails on anything active, remote or unbalanced, and keeps the text."""

    def __init__(self, html):
        super().__init__()
        self.text, self._open = "", []
        self.feed(html)
        self.close()
        assert self._open == []

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        assert tag in ELEMENTS
        assert set(given) <= ATTRIBUTES
        assert given.get("src", MEDIA).startswith(MEDIA)
        if not given.get("href", MEDIA).startswith(MEDIA):
            assert given["href"].lower().startswith(("http://", "https://", "mailto:"))
            assert given["rel"] == "noopener noreferrer"
        if tag not in ("br", "hr", "img"):
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.text += data
