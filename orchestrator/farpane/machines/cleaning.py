"""HTML from another machine, cut down to what `farpane.render` can write."""

import re
from collections.abc import Callable

from farpane.render.text import escape

# The app's own classes are not among these, so that nothing can be dressed as one of its controls.
_CLASSES = {
    "a": "chip",
    "button": "more",
    "details": "thinking tool running done failed declined",
    "div": "text command notice warning error body run prose media table diff source line same add del hunk",
    "dl": "fields",
    "li": "task active done",
    "p": "cut",
    "pre": "code output",
    "span": "name subject stat chip deleted",
    "td": "left center right",
    "th": "left center right",
    "ul": "tasks",
}
_PLAIN_TAGS = (
    "blockquote br code dd del dt em h1 h2 h3 h4 h5 h6 hr ins mark s strong summary table tbody thead tr"
)
_ATTRIBUTES = {
    "a": "href download",
    "details": "data-tool open",
    "div": "data-conversation data-n",
    "img": "src alt loading",
    "ol": "start",
    "pre": "data-language",
    "video": "src aria-label controls playsinline preload",
}
_TAGS = {*_PLAIN_TAGS.split(), *_CLASSES, *_ATTRIBUTES}
_INLINE = {"a", "br", "code", "del", "em", "img", "ins", "mark", "s", "span", "strong"}
_VOID = {"br", "hr", "img"}
_TAG = re.compile(r'<(?:(/?)([a-z0-9]+)(?: [a-z-]+(?:="[^"<>]*")?)*>)?')  # any other "<" gives no name
_FEW_TAGS, _DEEPEST = 32, 100


def cleaner(scope_id: Callable[[str], str], scope_media: Callable[[str], str]) -> Callable[[str], str]:
    """`scope_media` gives an empty address for one that is not of /media."""
    import nh3
    from pygments.token import STANDARD_TYPES

    from farpane.render.inert import SAFE_LINK

    def check(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "data-conversation":
            return scope_id(value)
        if attribute == "src" or (attribute == "href" and not SAFE_LINK.match(value)):
            return scope_media(value) or None
        return value

    classes = {tag: set(names.split()) for tag, names in _CLASSES.items()}
    classes["span"] |= set(STANDARD_TYPES.values())
    attributes = {tag: set(names.split()) for tag, names in _ATTRIBUTES.items()}
    library = nh3.Cleaner(
        tags=_TAGS,
        attributes={"*": set()} | attributes,
        allowed_classes=classes,
        attribute_filter=check,
        set_tag_attribute_values={"a": {"target": "_blank"}, "button": {"type": "button"}},
    )

    def clean(html: str) -> str:
        is_cheap = html.count("<") <= _FEW_TAGS or _is_regular(html)
        return library.clean(html) if is_cheap else escape(re.sub(r"<[^<>]*>", "", html))

    return clean


def _is_regular(html: str) -> bool:
    """Whether it is nested as ours is. An HTML parser mends anything else, at a quadratic cost."""
    opened: list[str] = []
    for closing, tag in _TAG.findall(html):
        if closing:
            if not opened or opened.pop() != tag:
                return False
        elif tag not in (_INLINE if opened and opened[-1] in _INLINE else _TAGS) or len(opened) > _DEEPEST:
            return False
        elif tag not in _VOID:
            opened.append(tag)
    return True
