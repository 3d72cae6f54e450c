import json
import random

import pytest

from farpane.agents.claude.transcript import ClaudeTranscripts
from farpane.agents.transcripts import Facts, Message, Notice, Shown, ToolResult
from farpane.render.tools import call_detail
from tests.conversations.kit import RECORDED, assistant, call, jsonl, render, user

read = ClaudeTranscripts().read
LINES = [line for path in RECORDED for line in path.read_bytes().splitlines()]
ODD = [None, True, 0, -1.5, 10**30, "", "<x>", [], [None, 1, [2], {"type": 3}], {}, {"type": []}]


def entries(record):
    return read(jsonl(record)).entries


def test_every_recorded_line_is_of_a_known_type():
    assert [line[:60] for line in LINES if not read(line).known] == []


def spoiled(value, rng):
    if isinstance(value, dict):
        return {k: rng.choice(ODD) if rng.random() < 0.12 else spoiled(v, rng) for k, v in value.items()}
    return [spoiled(each, rng) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(5))
def test_a_field_of_an_odd_type_never_spoils_a_record(seed):
    rng = random.Random(seed)
    for line in LINES:
        for entry in entries(spoiled(json.loads(line), rng)):
            if isinstance(entry, Shown):
                assert "<x>" not in render(entry)[1]
            elif isinstance(entry, ToolResult):
                assert "<x>" not in render(entries(call("t"))[0], entry)[1]


@pytest.mark.parametrize("line", [b"", b"[]", b"3", b"{", b"\xff\x00", b'{"content":' + b"[" * 100_000])
def test_what_is_not_a_json_object_is_no_record(line):
    assert read(line) is None


def test_half_a_surrogate_pair_and_bad_utf8_become_replacement_characters():
    assert entries(user("\ud83d 🛒 \\ud83d \udc00")) == (Message("\ufffd 🛒 \\ud83d \ufffd"),)
    assert read(jsonl(user("a?")).replace(b"?", b"\xff")).entries == (Message("a\ufffd"),)


@pytest.mark.parametrize("text", ["[Request interrupted by user]", "<bash-stdout>a</bash-stdout>"])
def test_typed_words_that_resemble_claude_codes_own_stay_words(text):
    assert entries(user(text, promptSource="typed")) == (Message(text),)


def test_a_model_change_is_learnt_from_the_commands_output():
    printed = "<local-command-stdout>Set model to `Opus 5.6` for this session only</local-command-stdout>"
    assert entries(user(printed)) == (
        Notice("Set model to Opus 5.6 for this session only"),
        Facts(model="Opus 5.6"),
    )


def test_an_api_error_is_an_error_notice():
    record = assistant({"type": "text", "text": "API Error: 400"}, isApiErrorMessage=True)
    assert entries(record) == (Notice("API Error: 400", "error"),)


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("Bash", {"command": "alpha", "dangerouslyDisableSandbox": "beta"}),
        ("Edit", {"file_path": "alpha", "old_string": "beta", "new_string": "gamma", "replace_all": "delta"}),
        ("Write", {"file_path": "alpha", "content": "beta"}),
        ("ExitPlanMode", {"plan": "alpha"}),
        ("mcp__shop__order", {"item": "alpha", "command": "beta"}),
    ],
)
def test_a_calls_detail_holds_every_input(name, inputs):
    detail = call_detail(entries(call("t", name, **inputs))[0])
    assert [value for value in inputs.values() if value not in detail] == []


@pytest.mark.parametrize("folder", ["-my-app-v2--worktrees-a-b", "🛒 [a]*", "x" * 230])
def test_a_transcript_is_found_by_its_id_in_any_folder(tmp_path, folder):
    path = tmp_path / "projects" / folder / "c.jsonl"
    path.parent.mkdir(parents=True)
    path.touch()
    assert [segment.path for segment in ClaudeTranscripts().locate(tmp_path, "c")] == [path]
    assert ClaudeTranscripts().locate(tmp_path, "other") == []
