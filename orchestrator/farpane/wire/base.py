"""What the wire types have in common."""

from msgspec import Struct


class Wire(Struct, frozen=True):
    """A result, a notification or a part of one."""


class Params(Struct, frozen=True, forbid_unknown_fields=True):
    """A method's named params. On its own: a method that takes none."""


class Done(Wire, frozen=True):
    """The result of a method that has nothing to report."""


class SessionParams(Params, frozen=True):
    session: str
