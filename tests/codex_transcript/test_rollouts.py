import time

import pytest

from farpane.agents.codex.transcript import CodexTranscripts, Header, read_header, thread_of
from tests.codex_transcript.kit import CHAIN, CORPUS, Rollout, meta, name, user, uuid
from tests.conversations.kit import jsonl, words


def said(rollout, mark=0):
    return [prompt.text for prompt in rollout.open().prompts(mark)]


def test_a_files_name_gives_its_thread():
    assert {thread_of(path) for path in CHAIN} == {"01a2d5b1-b8c8-75b1-b656-0b15f8687868"}
    assert thread_of(f"/locks/{uuid(1)}.lock") is thread_of("rollout-x.jsonl") is None


def test_a_header_is_read():
    thread = "01a2d5b1-6dd8-7e53-96b8-18108efd6736"
    expected = Header(thread, "/srv/demo/api", is_subagent=False)
    assert read_header(CORPUS / "basic.jsonl") == expected


@pytest.mark.parametrize(
    ("source", "is_subagent"), [("cli", False), ("exec", False), ({"subagent": {"thread_spawn": {}}}, True)]
)
def test_a_header_tells_a_subagents_thread(tmp_path, source, is_subagent):
    header = read_header(Rollout(tmp_path, b"\xef\xbb\xbf" + jsonl(meta("t", source=source))).path)
    assert header.is_subagent == is_subagent


@pytest.mark.parametrize("data", [b"", b"{no\n", jsonl(meta("t"))[:-9], jsonl(user("a"))])
def test_a_file_without_a_whole_header_has_none(tmp_path, data):
    assert read_header(Rollout(tmp_path, data).path) is read_header(tmp_path / "absent") is None


@pytest.mark.parametrize("other", [uuid(2), uuid(1)[:8], "rollout", "2027"])
def test_only_a_threads_whole_id_finds_it(tmp_path, other):
    Rollout(tmp_path, jsonl(user("a"))).rewind(2, 0)
    assert CodexTranscripts().locate(tmp_path, other) == []


def test_a_thread_is_found_from_the_day_in_its_id_and_rewound_on_later_days(tmp_path):
    made = time.time() - 400 * 86400
    stamp = f"{int(made * 1000):012x}"
    thread = f"{stamp[:8]}-{stamp[8:]}-7000-8000-000000000000"
    first = jsonl(meta(thread))
    files = {(0, name(thread)): first, (40, name(thread, uuid(2))): jsonl(meta(thread, thread, len(first)))}
    paths = []
    for (days, file), data in files.items():
        paths.append(tmp_path / time.strftime("sessions/%Y/%m/%d", time.gmtime(made + days * 86400)) / file)
        paths[-1].parent.mkdir(parents=True)
        paths[-1].write_bytes(data)
    assert [segment.path for segment in CodexTranscripts().locate(tmp_path, thread)] == paths


@pytest.mark.parametrize("parent_is", ["sessions/2026/12/31", "archived_sessions"])
def test_a_fork_shows_its_parents_turns_but_did_not_receive_them(tmp_path, parent_is):
    kept = jsonl(meta(uuid(9)), user("before"))
    (tmp_path / parent_is).mkdir(parents=True)
    (tmp_path / parent_is / name(uuid(9))).write_bytes(kept + jsonl(user("the parent goes on")))
    fork = Rollout(tmp_path, jsonl(meta(Rollout.id, uuid(9), len(kept)), user("after")))
    assert [words(item) for item in fork.items()] == ["before", "after"]
    assert said(fork) == ["after"]


@pytest.mark.parametrize("base", [uuid(9), Rollout.id, "../x"])
def test_a_base_that_is_missing_or_circular_leaves_the_rest(tmp_path, base):
    rollout = Rollout(tmp_path, jsonl(meta(Rollout.id, base, 10), user("a")))
    assert [words(item) for item in rollout.items()] == ["a"]


def test_a_mark_finds_what_was_sent_after_it_across_rewinds(tmp_path):
    rollout = Rollout(tmp_path)
    marks = [rollout.open().mark()]

    def send(text):
        rollout.append(jsonl(user(text)))
        marks.append(rollout.open().mark())
        return rollout.path.stat().st_size

    kept = send("a")
    send("dropped " * 100)
    rollout.rewind(2, kept)
    kept = send("b")
    send("dropped again " * 100)
    rollout.rewind(3, kept)
    send("c")
    assert marks == sorted(marks)
    assert ["".join(said(rollout, mark)) for mark in marks] == ["abc", "bc", "bc", "c", "c", ""]
    assert [prompt.position for prompt in rollout.open().prompts(0)] == marks[1::2]
    rollout.rewind(4, 0)
    send("d")
    assert ["".join(said(rollout, mark)) for mark in marks] == [*"dddddd", ""]
