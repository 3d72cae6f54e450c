"""What kind of image or video some bytes are. A file's name is never trusted for that."""

import re

HEAD = 1024  # bytes enough to tell

# The formats that both agents take as images, with the suffix by which they know each.
AGENT_IMAGES = {"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}
SVG = "image/svg+xml"

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    "image/avif": rb".{4}ftypavi[fs]",
    "video/quicktime": rb".{4}ftypqt  ",
    "video/mp4": rb".{4}ftyp(?:iso|mp4|avc1|M4V|dash)",
    "video/webm": rb"\x1a\x45\xdf\xa3",
    SVG: rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<svg[\s>]",
}
MEDIA_TYPES = _SIGNATURES.keys()
_NAME = re.compile(
    r".*\.(?:png|jpe?g|gif|webp|avif|svg|(?P<video>mp4|m4v|mov|webm))", re.IGNORECASE | re.DOTALL
)


def media_type(head: bytes) -> str | None:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def named_as_media(name: str) -> bool:
    """Whether a file is worth a look."""
    return bool(_NAME.fullmatch(name))


def named_as_video(name: str) -> bool:
    return bool((found := _NAME.fullmatch(name)) and found["video"])
