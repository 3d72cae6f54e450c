"""What the wire types have in common."""

from typing import Annotated

from msgspec import Meta, Struct

# Milliseconds since the epoch, within what a browser takes for a date.
Time = Annotated[int, Meta(ge=-8_640_000_000_000_000, le=8_640_000_000_000_000)]


class Wire(Struct, frozen=True):
    """A result, a notification or a part of one."""


class Params(Struct, frozen=True, forbid_unknown_fields=True):
    """A method's named params. On its own: a method that takes none."""


class Done(Wire, frozen=True):
    """The result of a method that has nothing to report."""


class SessionParams(Params, frozen=True):
    session: str
