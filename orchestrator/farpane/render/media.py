"""Images, videos and attached files, as references to this server's /media."""

import html
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, urlencode

from farpane.render.text import escape
from farpane.sniffing import named_as_video

PREFIX = "/media?"
MAX_SHOWN = 24
# Joins a conversation's id and a call's into the id of the subagent's run that the call began.
RUN = "~"


class Place(NamedTuple):
    """Which item is being rendered."""

    conversation: str
    item: str


class Attached(NamedTuple):
    upload: str
    name: str
    is_image: bool
    is_deleted: bool


def address(**query: str | int) -> str:
    return PREFIX + urlencode(query, safe="/", quote_via=quote)


def gallery(elements: Iterable[str]) -> str:
    inner = "".join(elements)
    return f'<div class="media">{inner}</div>' if inner else ""


def recorded_images(place: Place, count: int) -> list[str]:
    numbers = range(min(count, MAX_SHOWN))
    return [_image(address(**place._asdict(), image=number), "Image") for number in numbers]


def project_media(path: str, **project: str) -> str:
    """`project` is the session or the conversation whose file it is."""
    source, name = address(**project, path=path), PurePosixPath(path).name
    if not named_as_video(name):
        return _image(source, name)
    described = f'src="{html.escape(source)}" aria-label="{html.escape(name)}"'
    return f'<video {described} controls playsinline preload="metadata"></video>'


def attachment(attached: Attached) -> str:
    source, name = address(upload=attached.upload), attached.name
    if attached.is_deleted:
        return f'<span class="chip deleted">{escape(name)} (deleted)</span>'
    if attached.is_image:
        return _image(source, name)
    return f'<a class="chip" href="{html.escape(source)}" download="{html.escape(name)}">{escape(name)}</a>'


def _image(source: str, label: str) -> str:
    return f'<img src="{html.escape(source)}" alt="{html.escape(label)}" loading="lazy">'
