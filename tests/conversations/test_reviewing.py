"""Search hits, checklists, media and subagents' runs."""

import base64
import re
from datetime import UTC, datetime

import pytest

from farpane.conversations import paging
from farpane.conversations.tail import Tail
from farpane.refusal import Refusal
from tests.codex_transcript import kit as codex
from tests.conversations.kit import (
    CORPUS,
    Invented,
    Transcript,
    call,
    jsonl,
    reply,
    result,
    user,
    with_earlier,
    words,
)


def around(tail, mark):
    """The hit's item, and every item by paging both ways from it."""
    page = tail.page(None, watched=False, around=str(mark))
    items = with_earlier(tail, page)
    focus = next(item for item in items if item.id == page.focus)
    while page.after:
        page = tail.page(None, watched=False, after=page.after)
        items += page.items
    return focus, items


@pytest.mark.parametrize("seed", range(30))
def test_paging_both_ways_from_a_hit_misses_nothing(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(paging, "MAX_ITEMS", 3)
    invented = Invented(seed)
    transcript = Transcript(tmp_path, invented.data)
    current = transcript.items()
    hit = invented.random.choice([item for item in current if item.kind != "tool"])
    focus, items = around(transcript.open(), invented.data.index(b"\n", int(hit.id.split(".")[0])) + 1)
    assert focus == hit
    assert [item for item in items if item in current] == current
    assert len({item.id for item in items}) == len(items)
    assert items == current or any("rewound" in item.html for item in items)


def test_an_odd_hit_is_refused_or_lands_nearby(tmp_path):
    tail = Transcript(tmp_path, jsonl(user("a"), reply("b"))).open()
    assert [words(around(tail, mark)[0]) for mark in (0, 5, 10**9)] == ["a", "a", "b"]
    with pytest.raises(Refusal):
        around(tail, "x")


def test_to_do_lists_are_checklists(tmp_path):
    steps = [("a", "completed"), ("b", "in_progress"), ("c", "pending")]
    todos = call("t", "TodoWrite", todos=[{"content": text, "status": status} for text, status in steps])
    plan = codex.function(
        "t", "update_plan", plan=[{"step": text, "status": status} for text, status in steps]
    )
    for transcript in (Transcript(tmp_path, jsonl(todos)), codex.Rollout(tmp_path, jsonl(plan))):
        (item,) = transcript.items()
        assert re.findall(r'<li class="task ?(\w*)">(\w)', item.html) == [
            ("done", "a"),
            ("active", "b"),
            ("", "c"),
        ]
        assert "1 of 3 done" in item.html


def test_markdown_tasks_are_marked(tmp_path):
    (item,) = Transcript(tmp_path, jsonl(reply("- [X] a\n- [ ] *b*\n- [y] c"))).items()
    assert re.findall("<li.*</li>", item.html) == [
        '<li class="task done">a</li>',
        '<li class="task"><em>b</em></li>',
        "<li>[y] c</li>",
    ]


def test_a_reply_shows_only_the_local_media_that_it_links(tmp_path):
    links = '![a](<out/a "b".png>) [v](/srv/v.mp4) ![r](http://localhost/r.png) ![](//localhost/s.png) [](t)'
    (item,) = Transcript(tmp_path, jsonl(reply(links))).items()
    assert re.findall(r'<(\w+) src="([^"]*)"', item.html) == [
        ("img", "/media?conversation=c&amp;path=out/a%20%22b%22.png"),
        ("video", "/media?conversation=c&amp;path=/srv/v.mp4"),
    ]


@pytest.mark.parametrize("name", ["images", "big_result_and_image"])
def test_recorded_images_can_be_fetched(tmp_path, name):
    transcript = Transcript(tmp_path, (CORPUS / f"{name}.jsonl").read_bytes())
    shown = [item.id for item in transcript.items() if "<img" in item.html]
    assert {base64.b64decode(transcript.open().images(id)[0])[1:4] for id in shown} == {b"PNG"}


def test_a_subagents_run_is_a_conversation(tmp_path):
    (tmp_path / "projects").mkdir()
    (tmp_path / "projects/shop").symlink_to(CORPUS)

    def markup(conversation):
        tail = Tail(Transcript.transcripts, tmp_path, conversation)
        tail.step(render=False, digest=False)
        return "".join(item.html for item in tail.page(None, watched=False).items)

    assert "Count the stock items" in markup(re.search(r'data-conversation="([^"]*)"', markup("subagent"))[1])
    assert markup("subagent~other") == ""


def test_a_moment_belongs_to_the_last_call_of_a_turn_that_was_running(tmp_path):
    turn = [user("draw"), call("a"), result("a"), call("b"), result("b"), reply("done")]
    records = [*turn, user("more"), reply("first"), call("c")]
    stamped = (
        record | {"timestamp": datetime.fromtimestamp(second, UTC).isoformat()}
        for second, record in enumerate(records, 1)
    )
    transcript = Transcript(tmp_path, jsonl(*stamped))
    a, b, c = (item.id for item in transcript.items() if item.kind == "tool")
    calls = transcript.open().calls_at(range(500, 10_000, 1000))
    assert list(calls.values()) == [None, None, a, a, b, b, None, None, None, c]
