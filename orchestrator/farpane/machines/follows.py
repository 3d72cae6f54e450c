"""Clients' watches on one machine. The link holds each once, however many clients want it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from farpane.feed import Cancel, Feed
from farpane.wire.base import Params, SessionParams, Wire
from farpane.wire.conversations import ConversationChanged, ConversationParams, Page
from farpane.wire.screens import Activity, ScreenView

# For each SUBJECT.watch: its result, and the params that name what is watched.
SUBJECTS: dict[str, tuple[type[Wire], Callable[[str], Params]]] = {
    "conversation": (Page, ConversationParams),
    "screen": (ScreenView, SessionParams),
    "activity": (Activity, SessionParams),
}


class Watched(NamedTuple):
    subject: str
    id: str

    @property
    def method(self) -> str:
        return f"{self.subject}.watch"

    @property
    def result(self) -> type[Wire]:
        return SUBJECTS[self.subject][0]

    @property
    def params(self) -> Params:
        return SUBJECTS[self.subject][1](self.id)


class Follows:
    def __init__(self, on_unwanted: Callable[[Watched], None]) -> None:
        self._on_unwanted = on_unwanted
        self._feeds: dict[Watched, Feed[Wire]] = {}

    def __iter__(self) -> Iterator[Watched]:
        return iter(list(self._feeds))

    def join(self, watched: Watched, listener: Callable[[Wire], None]) -> Cancel:
        feed = self._feeds.setdefault(watched, Feed())
        stop_listening = feed.listen(listener)

        def leave() -> None:
            stop_listening()
            if not feed and self._feeds.get(watched) is feed:
                del self._feeds[watched]
                self._on_unwanted(watched)

        return leave

    def take(self, news: Wire) -> None:
        match news:
            case ConversationChanged(conversation):
                watched = Watched("conversation", conversation)
            case ScreenView(session):
                watched = Watched("screen", session)
            case Activity(session):
                watched = Watched("activity", session)
            case _:
                return
        if feed := self._feeds.get(watched):
            feed.publish(news)

    def renew(self, watched: Watched, state: Wire) -> None:
        """Tell of the state that a watch found on a new link."""
        if isinstance(state, Page):
            state = ConversationChanged(watched.id, state.items, reset=True, before=state.before)
        self.take(state)
