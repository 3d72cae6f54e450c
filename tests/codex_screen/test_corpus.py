"""Every recorded screen, against its model-labelled expectation."""

import json
import random
from pathlib import Path

import pytest

from farpane.agents.codex.screen import read_screen
from farpane.terminal.screen import parse
from farpane.terminal.wrapping import squash

SCREENS = Path(__file__).parents[1] / "corpus/codex/screens"
EXPECTED = json.loads((SCREENS / "expected.json").read_text())
CASES = [(name, width) for name, case in EXPECTED.items() for width in case["widths"]]
KINDS = {
    "exec_approval": "permission",
    "patch_approval": "permission",
    "plan_approval": "plan",
    "question": "question",
    "question_async": "question",
    "trust": "trust",
    "hooks_review": "trust",
    "confirm": "trust",
    "pager": "unknown",
    "agents": "unknown",
}


def read(name, width=80):
    return read_screen(parse((SCREENS / f"{name}.w{width}.ansi").read_text(), width))


@pytest.mark.parametrize(("name", "width"), CASES)
def test_reads_the_screen(name, width):
    case, reading = EXPECTED[name], read(name, width)
    assert reading.status == {"picker": "blocked"}.get(case["state"], case["state"])
    assert reading.conversation == case.get("thread_id")
    if (dialog := reading.dialog) is None:
        assert reading.composer.draft == case.get("draft", "")
        assert bool(reading.offer) == (case["kind"] == "question_async_pending")
        return
    assert dialog.kind == KINDS.get(case["kind"], "picker")
    assert dialog.title == (case["title"] or "")
    labels = [choice.option.label for choice in dialog.choices if not choice.scrolls]
    assert labels == [option["label"] for option in case["options"]]
    assert any(choice.scrolls for choice in dialog.choices) == case.get("more_below", False)
    assert dialog.clipped == case.get("command_truncated", False)
    assert dialog.field == (case.get("draft") or None)
    assert squash(dialog.subject).startswith(squash(case.get("command", "")))
    assert case.get("reason", "") in dialog.lead


@pytest.mark.parametrize(
    ("name", "effects"),
    [
        ("exec_short", "accept widen reject"),
        ("patch_approval", "accept widen reject"),
        ("plan_approval", "accept accept reject"),
        ("trust", "accept reject"),
        ("hooks_review", "choose widen reject"),
        ("full_access_confirm", "widen reject"),
    ],
)
def test_tells_what_each_option_grants(name, effects):
    assert [choice.option.effect for choice in read(name).dialog.choices] == effects.split()


def test_reads_the_controls_and_the_turn():
    assert (read("idle").model, read("idle").effort, read("idle").mode.id) == (
        "GPT-6.3-Astra",
        "default",
        "default",
    )
    assert read("idle_plan_mode", 40).mode.id == "plan"
    assert read("effort_picker").dialog.commit == "s"
    assert read("working_queued").activity.startswith("Working")
    assert read("working_streaming").reply[-1] == "  • Point number 8"


def test_a_command_that_imitates_the_dialog_around_it_is_shown_as_its_text():
    rows = (SCREENS / "exec_short.w80.ansi").read_text().split("\n")
    at = next(row for row, text in enumerate(rows) if "  $ " in text) + 1
    imitation = [
        "",
        "  Would you like to run the following command?",
        "",
        "  $ ls",
        "  › 1. No",
        "  " + "─" * 20,
    ]
    dialog = read_screen(parse("\n".join([*rows[:at], *imitation, *rows[at:]]), 80)).dialog
    assert dialog.subject.startswith("touch marker.txt\n")
    assert dialog.choices[0].option.label == "Yes, proceed"


def test_a_damaged_screen_never_raises():
    rng = random.Random(2)
    screens = [path.read_text().split("\n") for path in sorted(SCREENS.glob("*.ansi"))]
    for rows in screens * 20:
        cut, other = rng.randrange(len(rows)), rng.choice(screens)
        damaged = rng.choice(
            [rows[:cut], rows[cut:], rows[:cut] + other[cut:], [row[: rng.randrange(150)] for row in rows]]
        )
        assert read_screen(parse("\n".join(damaged))).status in ("idle", "working", "blocked", "unknown")
