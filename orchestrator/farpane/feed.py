"""In-process publish and subscribe."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
Cancel = Callable[[], None]


class Feed(Generic[T]):
    """Calls each listener in turn, on the event loop. Listeners must not block. True while any listens."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], None]] = {}

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def listen(self, listener: Callable[[T], None]) -> Cancel:
        key = object()
        self._listeners[key] = listener

        def cancel() -> None:
            self._listeners.pop(key, None)

        return cancel

    def publish(self, event: T) -> None:
        for listener in list(self._listeners.values()):
            listener(event)
