import asyncio

from farpane.server.watches import BACKLOG_LIMIT, Backlog, SocketWatcher, Watches


class Client:
    def __init__(self):
        self.overflowed, self.cancelled = [], []
        self.watches, self.backlog = Watches(), Backlog(lambda: self.overflowed.append(True))

    def frame(self):
        return SocketWatcher(self.watches, self.backlog, encode=str)

    def cancel(self, name):
        return lambda: self.cancelled.append(name)

    def take(self, count):
        async def take():
            return [await self.backlog.take() for _ in range(count)]

        return asyncio.run(take())


def test_a_notification_waits_for_its_own_result_and_no_other():
    client = Client()
    quick, slow = client.frame(), client.frame()
    slow.notify("slow event")
    quick.respond(b"quick result")
    quick.notify("quick event")
    slow.respond(b"slow result")
    assert client.take(4) == ["quick result", "quick event", "slow result", "slow event"]


def test_watching_again_replaces_the_watch():
    client = Client()
    client.frame().keep("a", client.cancel("first"))
    client.frame().keep("a", client.cancel("second"))
    assert client.cancelled == ["first"]


def test_an_unwatch_that_overtakes_its_watch_still_ends_it():
    client = Client()
    watch, unwatch = client.frame(), client.frame()
    unwatch.drop("a")
    unwatch.respond(None)
    watch.keep("a", client.cancel("late"))
    assert client.cancelled == ["late"]


def test_closing_ends_watches_made_before_and_after():
    client = Client()
    early, late = client.frame(), client.frame()
    early.keep("a", client.cancel("early"))
    client.watches.close()
    late.keep("b", client.cancel("late"))
    assert client.cancelled == ["early", "late"]


def test_one_huge_result_passes_but_a_backlog_does_not():
    client = Client()
    client.frame().respond(b"x" * 2 * BACKLOG_LIMIT)
    assert len(client.take(1)[0]) == 2 * BACKLOG_LIMIT
    assert not client.overflowed
    unanswered = client.frame()
    for _ in range(3):
        unanswered.notify("x" * BACKLOG_LIMIT)
    assert client.overflowed
