import random

import pytest
from msgspec.structs import replace

from farpane.machines.follows import Follows, Watched
from farpane.machines.mirror import LIMIT, Mirror
from farpane.wire.connector import ConsentRequests
from farpane.wire.conversations import ConversationChanged, Page
from farpane.wire.dialogs import Dialog
from farpane.wire.screens import Activity
from farpane.wire.sessions import BackendsChanged, SessionChanged, SessionList, SessionRemoved
from tests.machines.test_scope import SESSION


@pytest.mark.parametrize("seed", range(30))
def test_a_client_that_applies_what_is_published_holds_the_same_sessions(seed):
    chance, held = random.Random(seed), {}

    def apply(news):
        if isinstance(news, SessionRemoved):
            del held[news.id]
        elif isinstance(news, SessionChanged):
            assert held.get(news.session.id) != news.session
            held[news.session.id] = news.session

    def any_session():
        return replace(SESSION, id=chance.choice("abcd"), status=chance.choice(["idle", "working"]))

    mirror = Mirror([], apply)
    for _ in range(40):
        listing = SessionList([any_session() for _ in range(chance.randrange(4))], [])
        mirror.take(chance.choice([listing, SessionChanged(any_session()), SessionRemoved(any_session().id)]))
        assert held == mirror.sessions


def test_a_stale_session_is_dated_and_has_nothing_to_answer():
    asking = replace(SESSION, status="blocked", dialog=Dialog("d", "permission", "Bash", ()), host="desk")
    mirror = Mirror([asking], lambda _: None)
    mirror.go_stale(123)
    (stale,) = mirror.sessions.values()
    assert (stale.status, stale.dialog, stale.since) == ("unknown", None, 123)
    assert stale.note == "desk is offline. It needed you."


def test_what_would_pass_the_limit_is_neither_held_nor_published():
    published, half = [], "x" * (LIMIT // 2)
    mirror = Mirror([], published.append)
    mirror.take(SessionChanged(replace(SESSION, id="a", title=half)))
    with pytest.raises(OverflowError):
        mirror.take(SessionChanged(replace(SESSION, id="b", title=half)))
    mirror.take(SessionList([replace(SESSION, id="c", title=half)], []))
    assert (list(mirror.sessions), len(published)) == (["c"], 3)


def test_a_machine_cannot_speak_for_this_ones_backends_or_connector():
    published = []
    mirror = Mirror([], published.append)
    mirror.take(BackendsChanged([]))
    mirror.take(ConsentRequests([], []))
    assert published == []


def test_a_watch_is_shared_and_ends_with_its_last_client():
    ended, first, second, watched = [], [], [], Watched("conversation", "c")
    follows = Follows(ended.append)
    leave_first, leave_second = follows.join(watched, first.append), follows.join(watched, second.append)
    follows.take(Activity("c"))
    follows.take(ConversationChanged("other", []))
    leave_first()
    follows.renew(watched, Page([], "9"))
    assert (first, second, ended) == ([], [ConversationChanged("c", [], reset=True, before="9")], [])
    leave_second()
    assert ended == [watched]
