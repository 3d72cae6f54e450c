"""Every recorded screen, against its model-labelled expectation."""

import json
from pathlib import Path

import pytest

from farpane.agents.claude.screen import read_screen
from farpane.terminal.screen import parse

SCREENS = Path(__file__).parents[1] / "corpus/claude/screens"
EXPECTED = json.loads((SCREENS / "expected.json").read_text())
CASES = [(name, width) for name, case in EXPECTED.items() for width in case["widths"]]
KINDS = {
    "permission": ("permission_",),
    "question": ("question",),
    "plan": ("plan",),
    "trust": ("trust", "api_key", "bypass_warning", "mcp_server_approval"),
    "picker": ("model", "effort", "resume", "rewind", "config", "permissions"),
    "unknown": ("scrolled_away",),
}
OTHER_VIEWS = ("agents_view", "transcript_view", "not_claude")


def read(name, width=80):
    return read_screen(parse((SCREENS / f"{name}.w{width}.ansi").read_text()))


@pytest.mark.parametrize(("name", "width"), CASES)
def test_reads_the_screen(name, width):
    case, reading = EXPECTED[name], read(name, width)
    state = {"picker": "blocked"}.get(case["state"], case["state"])
    assert reading.status == ("unknown" if case["kind"] in OTHER_VIEWS else state)
    if "draft" in case:
        assert reading.composer.draft == case["draft"]
    if "mode" in case:
        assert reading.mode.id == case["mode"]
    kind = next((kind for kind, names in KINDS.items() if case["kind"].startswith(names)), None)
    assert (reading.dialog and reading.dialog.kind) == kind
    if reading.dialog:
        check_dialog(reading.dialog, case, width)


def check_dialog(dialog, case, width):
    assert dialog.title == (case["title"] or "")
    assert dialog.clipped == case.get("clipped", False)
    assert dialog.position == case.get("position")
    assert dialog.subagent == case.get("from_agent")
    assert [tab.label for tab in dialog.tabs] == case.get("tabs", [])
    if "question" in case:
        assert dialog.question == case["question"]
    if case["kind"] == "effort" and width == 40:
        assert [choice.option.label for choice in dialog.choices] == ["‹", "medium", "›"]
        return
    cut = case.get("labels_by_width", {}).get(str(width), {})
    assert [choice.option.label for choice in dialog.choices] == [
        cut.get(option["key"], option["label"]) for option in case["options"]
    ]
    for choice, option in zip(dialog.choices, case["options"], strict=True):
        assert choice.digit == (None if dialog.kind == "picker" else option["key"])
        if dialog.kind == "question":
            assert choice.option.description == option.get("description")
            assert choice.option.checked == option.get("checked")
    if "selected" in case:
        assert dialog.selected == (case["selected"] and int(case["selected"]))
    if "selected_index" in case:
        assert dialog.selected == case["selected_index"] + 1
    assert (dialog.field is not None) == case.get("note", "").startswith("A text field")


@pytest.mark.parametrize(
    ("name", "effects"),
    [
        ("bash_short", "accept widen widen reject"),
        ("bash_no_always", "accept widen reject"),
        ("bash_amend_yes", "accept widen widen reject"),
        ("webfetch", "accept widen reject"),
        ("plan_approval", "widen accept reject"),
        ("trust", "reject accept"),
        ("bypass_warning", "reject widen"),
        ("mcp_server_approval", "accept widen reject"),
        ("ask_multi", "toggle toggle toggle toggle submit"),
        ("ask_tabs_review", "submit choose"),
    ],
)
def test_tells_what_each_option_grants(name, effects):
    assert [choice.option.effect for choice in read(name).dialog.choices] == effects.split()


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("bash_short", "optional none none optional"),
        ("webfetch", "none none none"),
        ("ask_single", "none none none required"),
        ("plan_approval", "none none required"),
    ],
)
def test_tells_which_options_take_text(name, texts):
    assert [choice.option.text for choice in read(name).dialog.choices] == texts.split()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("bash_with_draft", "desk_draft"),
        ("bash_amend_no_typed", "desk_typing"),
        ("ask_other_typed", "desk_typing"),
        ("bash_tall_scrolled", "scrolled_away"),
        ("idle_shell_mode", "shell_mode"),
        ("transcript_view", "other_view"),
        ("agents_view", "other_view"),
        ("bash_amend_no", None),
        ("idle_draft", None),
    ],
)
def test_names_what_is_in_the_way(name, reason):
    obstacle = read(name).obstacle
    assert (obstacle and obstacle.reason) == reason


def test_reads_the_command_and_the_warning_beside_it():
    dialog = read("bash_multiline").dialog
    assert dialog.lead == "Compile and rename"
    assert dialog.subject.splitlines()[:2] == ["cd src && \\", "  python3 -m compileall . && \\"]
    assert dialog.notes == (
        "This command changes folder, so what it may create, change or delete can't be checked before it runs"
    )


@pytest.mark.parametrize("name", ["bash_short", "bash_multiline", "ask_multi", "plan_approval", "mcp"])
def test_a_resize_does_not_make_another_dialog(name):
    assert read(name, 40).dialog.fingerprint == read(name, 80).dialog.fingerprint


def test_reads_the_turn_in_progress():
    assert read("working_tool").activity == "Spinning… (3s · ↓ 42 tokens)"
    assert read("working_tool").reply == ()
    assert read("working_streaming", 40).reply == tuple(
        f"  Line {n} of a slow reply about the cart." for n in (1, 2)
    )


def test_a_model_is_chosen_for_this_session_only():
    assert {read(name, w).dialog.commit for name in ("picker_model", "picker_effort") for w in (40, 80)} == {
        "s"
    }
