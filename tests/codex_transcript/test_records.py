import json
import random

import pytest

from farpane.agents.codex.transcript import CodexTranscripts
from farpane.agents.transcripts import Change, Code, Fields, Shown
from farpane.render.tools import call_detail
from tests.codex_transcript.kit import (
    CORPUS,
    RECORDED,
    Rollout,
    event,
    function,
    item,
    line,
    meta,
    output,
    ran,
    response,
    script,
    user,
)
from tests.conversations.kit import Client, jsonl, render, state, words

PATCH = """\
*** Begin Patch
*** Update File: src/a.py
*** Move to: src/b.py
@@ def f():
 keep
-old
+new
@@
+more
*** Delete File: gone.py
*** Add File: c.py
+made
*** End Patch"""


@pytest.fixture
def items(tmp_path):
    return lambda *records: Rollout(tmp_path, jsonl(*records)).items()


@pytest.fixture
def recorded(tmp_path):
    return lambda name: Rollout(tmp_path, (CORPUS / f"{name}.jsonl").read_bytes())


def entries(record):
    return CodexTranscripts().read(jsonl(record)).entries


def message(role, text):
    return response("message", role=role, content=[{"type": "input_text", "text": text}])


def test_each_message_shows_once_and_injected_context_never(recorded):
    shown = [(item.kind, words(item)[:24]) for item in recorded("basic").items()]
    assert shown == [
        ("user", "explain"),
        ("thinking", "Thinking Reading the cod"),
        ("assistant", "Summary add subtracts in"),
    ]


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("commands_and_approvals", ["done", "failed", "done", "done", "declined", "declined"]),
        ("direct_tools", ["done", "failed", "done", "declined"]),
        ("patch_steer_interrupt_error", ["done", "declined", "done"]),
        ("pending_approval", ["running"]),
        ("questions_and_plan", ["done"] * 4),
    ],
)
def test_calls_show_how_they_ended(recorded, name, states):
    assert [state(item) for item in recorded(name).items() if item.kind == "tool"] == states


def test_interruptions_and_errors_are_notices(recorded):
    notices = [
        words(item) for item in recorded("patch_steer_interrupt_error").items() if item.kind == "notice"
    ]
    assert notices == [*["Interrupted"] * 3, "The stand-in refuses this request."]


def test_questions_show_their_answers(recorded):
    rollout = recorded("questions_and_plan")
    shown = [words(item) for item in rollout.items()]
    assert any(text.endswith("sign in? None of the above user_note: use passkeys") for text in shown)
    assert "SQLite" in shown
    assert "SQLite" not in [prompt.text for prompt in rollout.open().prompts(0)]


def test_the_summary_has_the_model_its_effort_and_its_context(recorded):
    summary = recorded("questions_and_plan").open(digest=True).digest.summary
    facts = (summary.model, summary.effort, summary.context_tokens, summary.context_window)
    assert facts == ("gpt-6.3-astra", "medium", 16_520, 258_400)


def test_a_pending_command_is_open_and_whole(recorded):
    [call] = recorded("pending_approval").open(digest=True).open_calls()
    assert (call.kind, call.parts[0]) == ("shell", Code("touch marker.txt", "bash"))
    assert "require_escalated" in call_detail(call)


def test_a_plan_is_open_until_the_next_turn(tmp_path):
    rollout = Rollout(
        tmp_path, jsonl(user("plan"), item("Plan", text="# Fix\n\n1. a"), event("task_complete"))
    )
    assert [(call.kind, call.subject) for call in rollout.open(digest=True).open_calls()] == [("plan", "Fix")]
    rollout.append(jsonl(event("task_started")))
    assert rollout.open(digest=True).open_calls() == []


@pytest.mark.parametrize(
    "record",
    [
        response("custom_tool_call", name="apply_patch", input=PATCH),
        response("custom_tool_call", name="apply_patch", input=PATCH.replace("\n", "\r\n")),
        script("c", f"const patch = `{PATCH}`;\nawait tools.apply_patch(patch);"),
        function("c", "apply_patch", input=PATCH),
        function("c", "shell", command=["apply_patch", PATCH]),
        function("c", "exec_command", cmd=f"apply_patch <<'EOF'\n{PATCH}\nEOF\n"),
    ],
)
def test_a_patch_reads_the_same_however_it_is_asked_for(record):
    [call] = entries(record)
    assert (call.kind, call.subject) == ("edit", "a.py, gone.py, c.py")
    assert call.parts == (
        Fields((("Update", "src/a.py"), ("Move to", "src/b.py"), ("Delete", "gone.py"), ("Add", "c.py"))),
        Change("keep\nold\n", "keep\nnew\n", heading="src/a.py"),
        Change("", "more\n", heading="⋯"),
        Change("", "made\n", 1, "c.py"),
    )


def test_a_command_that_only_begins_as_a_patch_is_shown_whole():
    command = f"apply_patch <<'EOF'\n{PATCH}\nEOF\ntouch a\ncat <<'EOF'\n*** End Patch\nEOF"
    [call] = entries(function("c", "exec_command", cmd=command))
    assert call.parts == (Code(command, "bash"),)


def test_an_applied_patch_shows_real_line_numbers(items):
    changes = {"/srv/a.py": {"type": "update", "unified_diff": "@@ -40 +41 @@\n-old\n+new\n"}}
    text = "*** Begin Patch\n*** Update File: a.py\n-old\n+new\n*** End Patch"
    [card] = items(script("c", f"await tools.apply_patch(`{text}`)"), item("FileChange", changes=changes))
    assert 'data-n="40">old</div><div class="line add" data-n="41">new' in card.html


def test_each_command_of_a_script_gets_its_own_result(items):
    source = "await Promise.all([tools.exec_command({cmd: 'a'}), tools.exec_command({cmd: 'b'})])"
    cards = items(script("c", source), ran("b", "no", status="failed", exit_code=2), ran("a", "yes"))
    assert [(state(card), words(card)) for card in cards] == [
        ("done", "Shell a a yes"),
        ("failed", "Shell b b Exit code 2 no"),
    ]


def test_commands_that_could_be_confused_stay_one_script(items):
    source = "tools.exec_command({cmd: 'a', workdir: 'x'}); tools.exec_command({cmd: 'a', workdir: 'y'})"
    [card] = items(script("c", source), ran("a", "first"), output("c", "both"))
    assert (words(card)[:6], words(card)[-4:]) == ("Script", "both")


@pytest.mark.parametrize(
    ("then", "ending"),
    [
        (ran("serve", "whole", id="c"), ("done", "whole")),
        (event("task_started"), ("done", "Left running in the background. so far")),
        (user("steer"), ("running", "so far")),
    ],
)
def test_a_command_runs_on_after_the_model_stops_waiting(tmp_path, then, ending):
    rollout = Rollout(tmp_path, jsonl(function("c", "exec_command", cmd="serve")))
    client = Client(rollout.open())
    rollout.append(
        jsonl(output("c", "Process running with session ID 7\nOutput:\nso far"), event("task_complete"))
    )
    assert state(client.follow()[0]) == "running"
    rollout.append(jsonl(then))
    card = client.follow()[0]
    assert (state(card), words(card).removeprefix("Shell serve serve ")) == ending
    assert client.items == rollout.items()


def test_the_older_format_shows_each_message_once(items):
    context = "<environment_context>\n  <cwd>/srv</cwd>\n</environment_context>"
    shown = items(
        meta("t"),
        message("user", context),
        event("user_message", message=context),
        event("user_message", message="Be brief.", kind="user_instructions"),
        message("user", "list"),
        event("user_message", message="list", images=["data:"]),
        event("agent_reasoning", text="Hm."),
        response("reasoning", summary=[{"text": "Hm."}]),
        function("a", "shell", command=["bash", "-lc", "ls x"]),
        output("a", json.dumps({"output": "no x", "metadata": {"exit_code": 2}})),
        function("b", "shell_command", command="ls"),
        output("b", "Exit code: 0\nWall time: 0 seconds\nOutput:\ny"),
        function("c", "shell", command=["rm", "a b"]),
        output("c", "exec command rejected by user"),
        event("agent_message", message="Only y."),
        message("assistant", "Only y."),
    )
    assert [words(each) for each in shown] == [
        "list",
        "Thinking Hm.",
        "Shell ls x ls x Exit code 2 no x",
        "Shell ls ls y",
        "Shell rm 'a b' rm 'a b'",
        "Only y.",
    ]
    assert [state(each) for each in shown[2:5]] == ["failed", "done", "declined"]


def test_the_older_formats_rewinds_hide_their_turns(tmp_path):
    rollout = Rollout(tmp_path, jsonl(meta("t")))
    client = Client(rollout.open())
    for step, kept in [("a", "a"), ("b", "ab"), ("c", "abc"), (1, "ab"), ("d", "abd"), (2, "a"), (9, "")]:
        said = event("user_message", message=step)
        rollout.append(jsonl(said if isinstance(step, str) else event("thread_rolled_back", num_turns=step)))
        assert [words(each) for each in client.follow()] == list(kept)


@pytest.mark.parametrize(
    "novel",
    [
        line("utterance", text="a"),
        event("utterance", text="a"),
        item("Utterance", text="a"),
        message("assistant", "a"),
    ],
)
def test_an_unknown_format_says_so_among_familiar_bookkeeping(items, novel):
    [notice] = items(meta("t"), event("task_started"), novel, event("token_count"), event("task_complete"))
    assert "unknown" in words(notice)


def test_a_new_kind_of_bookkeeping_is_no_unknown_format(items):
    assert items(meta("t"), event("task_started")) == []
    assert [words(each) for each in items(meta("t"), user("a"), line("novel"))] == ["a"]


def test_the_users_own_words_show_however_they_look(items):
    [said] = items(user("<environment_context>x</environment_context>"))
    assert words(said) == "&lt;environment_context&gt;x&lt;/environment_context&gt;"


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_any_value_in_any_field_is_read_and_rendered(path):
    rng = random.Random(path.stem)
    odd = [None, True, -1, 2.5, "", "{", [], [None], [[]], {}, {"type": []}, [{"text": 1}]]

    def spoil(value):
        if rng.random() < 0.08:
            return rng.choice(odd)
        if isinstance(value, dict):
            return {key: spoil(each) for key, each in value.items()}
        return list(map(spoil, value)) if isinstance(value, list) else value

    records = [json.loads(text) for text in path.read_bytes().splitlines()]
    spoiled = [{key: spoil(value) for key, value in record.items()} for record in records * 8]
    rendered = [render(entry) for record in spoiled for entry in entries(record) if isinstance(entry, Shown)]
    assert rendered
