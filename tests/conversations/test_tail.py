import shutil
import tracemalloc

import pytest

from farpane.refusal import Refusal
from tests.conversations.kit import (
    CORPUS,
    Client,
    Transcript,
    call,
    jsonl,
    queued,
    reply,
    result,
    state,
    user,
    words,
)


@pytest.fixture
def shown(tmp_path):
    return lambda data: [words(item) for item in Transcript(tmp_path, data).items()]


@pytest.fixture
def recorded(tmp_path):
    return lambda name: Transcript(tmp_path, (CORPUS / f"{name}.jsonl").read_bytes())


def turn(name, parent, **fields):
    return jsonl(user(name, uuid=name, parentUuid=parent, **fields), reply("re", uuid=f"re-{name}"))


def test_minimal_records_each_show_once(shown):
    data = jsonl(user("a"), reply("b"), {"type": "attachment", "attachment": queued("hi")}, user("a"))
    assert shown(data) == ["a", "b", "hi", "a"]


def test_a_byte_order_mark_crlf_blank_lines_and_no_last_newline_change_nothing(shown):
    data = b"\xef\xbb\xbf" + jsonl(user("a"), reply("b")).replace(b"\n", b"\r\n\r\n").rstrip()
    assert shown(data) == ["a", "b"]


def test_an_unknown_format_is_said_to_be_one_until_a_known_record_comes(tmp_path):
    transcript = Transcript(tmp_path, jsonl(*[{"type": "novel", "text": "a"}] * 300))
    client = Client(transcript.open())
    assert ["format is unknown" in words(item) for item in client.items] == [True]
    transcript.append(jsonl(user("a")))
    assert [words(item) for item in client.follow()] == ["a"]


def test_a_prompt_with_an_unknown_parent_hides_nothing(shown):
    assert shown(turn("a", None) + turn("b", "re-a") + turn("c", "lost")) == ["a", "re", "b", "re", "c", "re"]


def test_a_null_parent_hides_earlier_turns_only_on_a_first_prompt(shown):
    assert shown(turn("a", None) + turn("b", None)) == ["a", "re", "b", "re"]
    assert shown(turn("a", None) + turn("b", None, turnPosition={"promptIndex": 1})) == ["b", "re"]


def test_a_command_can_be_the_first_thing_after_a_rewind(shown):
    caveat = user("<local-command-caveat>…</local-command-caveat>", isMeta=True, uuid="m", parentUuid="re-a")
    command = user("<command-name>/model</command-name>", uuid="n", parentUuid="m")
    data = turn("a", None) + turn("b", "re-a") + jsonl(caveat, command) + turn("c", "n")
    assert shown(data) == ["a", "re", "/model", "c", "re"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("rewind", ["/clear", "first prompt here", "replacement second"]),
        ("interrupt_before_output", ["/clear", "hello there shop", "after the early esc"]),
        ("compaction", ["hello first session", "one more prompt", "/compact", "after compaction"]),
        ("subagent", ["/clear", "delegate the check"]),
        ("permission_answers", ["/clear", "make a file", "then list 2 files", "make a file",
                                "1 use b.txt instead", "make a file", "make a file"]),
        ("queued", ["/clear", "work briefly", "queued one", "queued two", "work with a tool",
                    "queued mid-turn", "think slowly", "queued then esc"]),
    ],
)  # fmt: skip
def test_the_user_is_shown_saying_what_they_said(recorded, name, said):
    assert [words(item) for item in recorded(name).items() if item.kind == "user"] == said


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("basic_tools", ["done", "done", "done", "failed"]),
        ("parallel_tools", ["done", "done"]),
        ("permission_answers", ["done", "declined", "declined", "done"]),
        ("interrupt", ["declined"]),
        ("pending_permission", ["running"]),
    ],
)
def test_calls_show_how_they_ended(recorded, name, states):
    assert [state(item) for item in recorded(name).items() if item.kind == "tool"] == states


def test_a_later_prompt_ends_a_call_that_has_no_result(tmp_path):
    transcript = Transcript(tmp_path, jsonl(user("a"), call("t")))
    client = Client(transcript.open())
    transcript.append(jsonl(user("b")))
    assert state(client.follow()[1]) == "failed"
    assert client.resets == 0


def test_many_running_calls_end_without_a_reset(tmp_path):
    ids = [f"t{n}" for n in range(60)]
    transcript = Transcript(tmp_path, jsonl(user("a"), *map(call, ids)))
    client = Client(transcript.open())
    transcript.append(jsonl(*map(result, ids)))
    assert {state(item) for item in client.follow()[1:]} == {"done"}
    assert client.resets == 0


@pytest.mark.parametrize("how", ["truncated", "rewritten", "replaced", "deleted"])
def test_a_transcript_that_is_not_what_it_was_resets_watchers(tmp_path, how):
    transcript = Transcript(tmp_path, jsonl(user("a"), reply("b")))
    client = Client(transcript.open())
    texts = {"truncated": ["a"], "rewritten": ["x", "y", "z", "w"], "replaced": ["x", "y"], "deleted": []}[
        how
    ]
    if how in ("replaced", "deleted"):
        transcript.path.rename(tmp_path / "aside")
    if texts:
        transcript.path.write_bytes(jsonl(*map(user, texts)))
    assert [words(item) for item in client.follow()] == texts
    assert client.resets == 1


def test_a_huge_transcript_is_opened_from_its_end_in_little_memory(tmp_path):
    transcript = Transcript(tmp_path)
    with transcript.path.open("r+b") as file:
        file.seek(650_000_000)  # a hole, which takes no disk
        file.write(b"\n" + jsonl(*map(user, "abcde"), call("t"), result("t", "x" * 5_000_000), reply("end")))
        file.write(jsonl(*[{"type": "api-request-blob", "body": "x" * 150_000}] * 200))
        file.write(jsonl(reply("half"))[:30])
    tracemalloc.start()
    try:
        tail = transcript.open(digest=True)
        page = tail.page(None, watched=True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert words(page.items[-1]) == tail.digest.summary.last_line == "end"
    assert page.before
    assert peak < 30_000_000
    transcript.append(jsonl(reply("half"))[30:])
    assert [words(item) for item in tail.step(render=True, digest=True).items] == ["half"]


@pytest.mark.parametrize("cursor", ["", "x", "-1", "5-00000000", "9" * 40 + "-00000000", "0-00000000"])
def test_a_bad_cursor_is_refused(tmp_path, cursor):
    with pytest.raises(Refusal) as refused:
        Transcript(tmp_path, jsonl(user("a"))).open().page(cursor, watched=False)
    assert refused.value.reason == "bad_cursor"


@pytest.mark.parametrize("item", ["", "0.1", "3.0", "999.0", "../c"])
def test_an_unknown_item_is_refused(tmp_path, item):
    with pytest.raises(Refusal) as refused:
        Transcript(tmp_path, jsonl(user("a"))).open().whole_item(item)
    assert refused.value.reason == "unknown_item"


def test_clipped_output_is_fetched_whole(tmp_path):
    transcript = Transcript(tmp_path, jsonl(call("t"), result("t", "\n".join(map(str, range(500))))))
    [clipped] = transcript.items()
    whole = transcript.open().whole_item(clipped.id)
    assert words(clipped).endswith("29 Show all 500 lines")
    assert (whole.id, words(whole)[-7:]) == (clipped.id, "498 499")


@pytest.mark.parametrize(("name", "is_read"), [("own.txt", True), ("link.txt", False), ("../../x", False)])
def test_stored_output_comes_only_from_the_conversations_own_folder(tmp_path, name, is_read):
    folder = tmp_path / "projects/shop/c/tool-results"
    preview = f"<persisted-output>\nsaved to: {folder / name}\n\nPreview:\nstart\n</persisted-output>"
    transcript = Transcript(tmp_path, jsonl(call("t"), result("t", preview)))
    folder.mkdir(parents=True)
    for path in (folder / "own.txt", folder / "../../x"):
        path.write_text("start and the rest")
    (folder / "link.txt").symlink_to(folder / "../../x")
    [clipped] = transcript.items()
    assert words(clipped).endswith("start Show all")
    assert ("and the rest" in transcript.open().whole_item(clipped.id).html) == is_read


def test_prompts_are_listed_by_kind_from_a_mark(recorded):
    tail = recorded("queued").open()
    prompts = tail.prompts(0)
    assert [(prompt.kind, prompt.text) for prompt in prompts[:5]] == [
        ("command", "/clear"),
        ("taken", "work briefly"),
        ("queued", "queued one"),
        ("queued", "queued two"),
        ("taken", "queued one"),
    ]
    assert tail.prompts(prompts[2].position) == prompts[3:]
    assert recorded("queued").open().prompts(prompts[2].position) == prompts[3:]
    assert tail.prompts(tail.mark()) == tail.prompts(tail.mark() + 9) == []


def test_prompts_are_the_users_words_and_include_unknown_commands(recorded):
    prompts = {(prompt.kind, prompt.text) for prompt in recorded("prompt_forms").open().prompts(0)}
    assert {("taken", "a\nb\nc\nd"), ("taken", " !echo hi"), ("rejected", "/nosuch")} <= prompts


def test_open_calls_include_those_of_running_subagents(recorded):
    transcript = recorded("pending_permission")
    folder = transcript.path.with_suffix("") / "subagents"
    shutil.copytree(CORPUS / "subagent/subagents", folder)
    [log], [meta] = folder.glob("*.jsonl"), folder.glob("*.json")
    log.write_bytes(log.read_bytes().partition(b'"tool_result"')[0])
    tail = transcript.open(digest=True)
    assert [call.input["command"] for call in tail.open_calls()] == ["touch a.txt"]
    meta.write_text('{"agentType": "general-purpose"}')
    assert [(call.input["command"], call.subagent) for call in tail.open_calls()] == [
        ("touch a.txt", None),
        ("touch stock.txt", "general-purpose"),
    ]


@pytest.mark.parametrize(
    ("name", "fact", "value"),
    [
        ("after_clear", "title", "Shop checkout work"),
        ("renamed", "title", "my-shop"),
        ("basic_tools", "last_line", "Fixed"),
        ("basic_tools", "context_tokens", 19_500),
        ("basic_tools", "effort", "medium"),
        ("basic_tools", "cost_usd", None),
        ("moved_to_background", "cost_usd", pytest.approx(0.02148)),
        ("model_effort", "model", "Haiku 5.5"),
    ],
)
def test_the_summary_is_the_same_read_at_once_or_as_it_grows(recorded, name, fact, value):
    transcript = recorded(name)
    at_once, data = transcript.open(digest=True).digest.summary, transcript.path.read_bytes()
    transcript.path.write_bytes(b"")
    tail = transcript.open(digest=True)
    for line in data.splitlines(keepends=True):
        transcript.append(line)
        tail.step(render=False, digest=True)
    assert tail.digest.summary == at_once
    assert getattr(at_once, fact) == value


def test_the_first_message_is_known_however_long_the_rest(tmp_path):
    said = jsonl(user("fix the\ncart"), *[reply("x" * 1000), user("go on")] * 2000)
    assert Transcript(tmp_path, said).open(digest=True).digest.summary.opening == "fix the cart"
