"""Listing and searching through the server, with its indexer."""

import os

import psutil

from integration.rig.waiting import wait
from integration.starting.kit import listed, refusal
from tests.history.kit import bulk, named, reply, rewound_thread, user, write


def found(server, query):
    """Once the index has caught up."""

    def settled():
        listing = server.call("conversations.list", query=query)
        return not listing["index"]["building"] and listing

    return [each["id"] for each in wait(settled, "the index")["conversations"]]


def test_both_agents_are_listed_newest_first_and_searched_as_they_change(desk, server):
    home = desk.home / ".claude"
    os.utime(write(home, "old", user("Fix the basket"), reply("A zebra."), named("Été")), (1, 1))
    for path in rewound_thread(desk.home / ".codex"):
        os.utime(path, (2, 2))
    newest = write(home, "new", user("Another zebra", cwd="/srv/zoo"), folder="-srv-zoo")
    assert [(each["agent"], each["project"], each["title"]) for each in listed(server)] == [
        ("claude", "zoo", "Another zebra"),
        ("codex", "api", "first kept"),
        ("claude", "shop", "Été"),
    ]
    assert found(server, "zebra") == ["new", "old"]
    assert found(server, "ete") == ["old"]
    assert [each["id"] for each in listed(server, query="zebra", cwd="/srv/shop", limit=1)] == ["old"]
    assert server.call("conversations.list", limit=0)["total"] == 3
    os.utime(write(home, "older", user("Fix the till")), (0, 0))
    assert [(each["project"], each["in_project"]) for each in listed(server, per_project=1)] == [
        ("zoo", 1),
        ("api", 1),
        ("shop", 2),
    ]
    for query in ("zebra", "second kept"):
        hit = listed(server, query=query)[-1]
        page = server.call("conversation.page", conversation=hit["id"], around=hit["hit"]["around"])
        assert query in next(item["html"] for item in page["items"] if item["id"] == page["focus"])
    assert [each["title"] for each in listed(server, conversation="old")] == ["Été"]
    write(home, "old", user("Fix the basket"), reply("A giraffe."))
    newest.unlink()
    assert (found(server, "giraffe"), found(server, "zebra")) == (["old"], [])
    assert refusal(server, "conversation.resume", conversation="../old") == "unknown_conversation"
    assert refusal(server, "conversation.resume", conversation="old") == "outside_roots"


def test_a_long_build_tells_its_progress_and_finds_a_name_in_the_middle(desk, server):
    half = [bulk(1_000_000)] * 7
    write(desk.home / ".claude", "long", user("Hi"), *half, named("Mine"), reply("A needle."), *half)
    with server.connect() as client:
        assert client.call("index.watch")["building"]
        client.wait_event("index.changed", lambda now: now["building"] and 0 < now["percent"] < 100)
        client.wait_event("index.changed", lambda now: not now["building"])
        assert [each["title"] for each in listed(server, query="needle")] == ["Mine"]
        told = len(client.events)
        client.call("index.rebuild")
        client.wait_event("index.changed", lambda now: not now["building"], after=told)
    assert found(server, "needle") == ["long"]


def test_the_index_is_private_survives_damage_and_its_indexer_ends_with_the_server(desk, server):
    write(desk.home / ".claude", "a", user("Hi"), reply("A needle."))
    index = server.home / "search.db"
    assert found(server, "needle") == ["a"]
    assert index.stat().st_mode & 0o077 == 0
    for damage in (lambda: index.write_bytes(b"rubbish" * 1000), index.unlink):
        damage()
        assert found(server, "needle") == ["a"]

    (indexer,) = psutil.Process(server.pid).children()
    server.kill()
    wait(lambda: not indexer.is_running() or indexer.status() == psutil.STATUS_ZOMBIE, "the indexer to end")
    os.truncate(index, 5000)
    assert found(server.start(), "needle") == ["a"]


def test_an_index_that_cannot_be_written_is_explained_and_tried_again(desk, server):
    write(desk.home / ".claude", "a", user("Hi"), reply("A needle."))
    (server.home / "search.db").mkdir()
    problem = wait(lambda: server.call("conversations.list", query="hi")["index"]["problem"], "the problem")
    assert "search.db" in problem
    assert [each["id"] for each in listed(server, query="hi")] == ["a"]
    (server.home / "search.db").rmdir()
    wait(lambda: listed(server, query="needle"), "the index")
