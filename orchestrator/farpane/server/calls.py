"""What a method is: a typed function of one call and its params."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, get_type_hints

from farpane.access.devices import Device
from farpane.feed import Cancel
from farpane.wire.base import Params, Wire

if TYPE_CHECKING:
    from farpane.server.services import Services


class Watcher(Protocol):
    """The caller, as a receiver of notifications. Over POST it receives none and keeps no watch."""

    def notify(self, event: Wire) -> None:
        """Send a notification. Never blocks, and never overtakes the result of the call that began it."""

    def keep(self, key: str, cancel: Cancel) -> None:
        """Hold a watch until `drop(key)`, another `keep(key)` or the end of the connection."""

    def drop(self, key: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Call:
    services: "Services"
    watcher: Watcher
    device: Device
    relayed: bool = False  # passed on by another machine's Farpane


@dataclass(frozen=True, slots=True)
class Method:
    handler: Callable[[Call, Any], Awaitable[Wire]]
    params: type[Params]
    result: type[Wire]
    writes: bool = True


METHODS: dict[str, Method] = {}

Handler = TypeVar("Handler", bound=Callable[[Call, Any], Awaitable[Wire]])


def method(name: str, *, writes: bool = True) -> Callable[[Handler], Handler]:
    """Publish `async def handler(call, params) -> result` under `name`. It refuses by raising Refusal.

    Every call goes in the audit trail, unless the method says that it changes nothing: `writes=False`.
    """

    def register(handler: Handler) -> Handler:
        hints = get_type_hints(handler)
        METHODS[name] = Method(handler, hints["params"], hints["return"], writes)
        return handler

    return register
