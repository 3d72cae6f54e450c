"""Whose an id is. Another machine's is known here as NAME:ID, whatever that machine calls it. Pure.

A wire field's name says what it holds, so a new method or result needs nothing here.
"""

from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast, get_args, get_type_hints
from urllib.parse import parse_qsl, quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from farpane.machines.addresses import Address
from farpane.machines.cleaning import cleaner
from farpane.machines.ssh import run_there
from farpane.render import media
from farpane.wire.composing import UploadBegun, Uploaded, UploadParams
from farpane.wire.history import Conversation
from farpane.wire.sessions import Session, SessionRemoved

T = TypeVar("T")
Rewrites = Mapping[str, Callable[[Any], Any]]

SEPARATOR = ":"

_LONGEST_ID = 300  # a push has to hold one twice
_IDS = {"session", "conversation", "upload", "attachments", "ids"}
_OWNED = (Session, SessionRemoved, Conversation, Uploaded, UploadBegun, UploadParams)  # their `id` is one too
_OTHER_ROLES = {"host", "html", "url", "attach"}


class Scope:
    def __init__(self, address: Address) -> None:
        self._address = address

    def inward(self, sent: T) -> T:
        """What that machine has sent, made fit to pass on."""
        return cast(T, _rewritten(sent, self._inward))

    def id(self, theirs: str) -> str:
        return f"{self._address.name}{SEPARATOR}{quote(theirs or ' ', safe='')[:_LONGEST_ID]}"

    def _media(self, url: str) -> str:
        if not url.startswith(media.PREFIX):
            return ""
        query = dict(parse_qsl(url.removeprefix(media.PREFIX)))
        return media.address(**{key: self.id(word) if key in _IDS else word for key, word in query.items()})

    @cached_property
    def _inward(self) -> Rewrites:
        return {
            "id": self.id,
            "host": lambda _: self._address.name,
            "html": cleaner(self.id, self._media),
            "url": self._media,
            "attach": partial(run_there, self._address),
        }


def outward(params: T) -> T:
    """As the machine that they name knows them."""
    rewrites = {"id": lambda id: unquote(id.partition(SEPARATOR)[2]), "host": lambda _: None}
    return cast(T, _rewritten(params, rewrites))


def ids_in(params: Struct) -> list[str]:
    found: list[str] = []
    _rewritten(params, {"id": found.append, "host": lambda _: None})
    return found


def is_addressed(params: Struct) -> bool:
    """Whether they say which machine they are for."""
    return bool(ids_in(params) or getattr(params, "host", None))


def host_in(id: str) -> str | None:
    name, separator, _ = id.partition(SEPARATOR)
    return name if separator else None


def _rewritten(value: Any, rewrites: Rewrites, role: str | None = None) -> Any:
    if isinstance(value, list | tuple):
        return type(value)([_rewritten(each, rewrites, role) for each in value])
    if isinstance(value, Struct):
        roles = _roles(type(value)).items()
        return replace(value, **{name: _rewritten(getattr(value, name), rewrites, to) for name, to in roles})
    return rewrites[role](value) if role and (value is not None or role == "host") else value


@cache
def _roles(kind: type[Struct]) -> dict[str, str | None]:
    """The fields to rewrite. One with no role of its own holds others that have."""
    roles: dict[str, str | None] = {}
    for name, hint in get_type_hints(kind).items():
        if name in _IDS or (name == "id" and issubclass(kind, _OWNED)):
            roles[name] = "id"
        elif name in _OTHER_ROLES:
            roles[name] = name
        elif _holds_roles(hint):
            roles[name] = None
    return roles


def _holds_roles(hint: object) -> bool:
    if isinstance(hint, type) and issubclass(hint, Struct):
        return bool(_roles(hint))
    return any(map(_holds_roles, get_args(hint)))
