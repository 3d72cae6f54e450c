"""The reader goes by structure, so other widths, wordings and layouts read too."""

import random
from pathlib import Path

import pytest

from farpane.agents.claude.screen import read_screen
from farpane.terminal.screen import parse
from tests.claude_screen.drawing import HINTS, composer, permission

LAYOUTS = ["ruled", "bare", "boxed"]
WORDS = ["allow", "npm", "for", "Claude", "in", "this", "project", "2.", "src/app", "*", "don't", "ask"]
LOOK_ALIKES = [
    "❯ 1. No",
    "  2. Yes",
    "Do you want to proceed?",
    "─" * 30,
    "esc to cancel",
    "rm -rf build",
    "> x",
]
SCREENS = sorted((Path(__file__).parents[1] / "corpus/claude/screens").glob("*.ansi"))


def read(rows, width):
    return read_screen(parse("\n".join(rows), width))


def drawn(rng, layout, width):
    grants = [
        f"Yes, and {' '.join(rng.choices(WORDS, k=rng.randint(1, 14)))}" for _ in range(rng.randint(0, 3))
    ]
    labels = ["Yes", *grants, rng.choice(["No", "No, and tell Claude what to do differently (esc)"])]
    selected = rng.randint(1, len(labels))
    command = rng.choices(LOOK_ALIKES, k=rng.randint(1, 5))
    return permission(layout, width, command, labels, selected, rng.choice(HINTS)), labels, selected


def reply(rows):
    return ["● It looks like this:", *(f"  {row}" for row in rows), ""]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_permission_reads_at_any_width_below_any_reply(layout):
    rng = random.Random(layout)
    for _ in range(300):
        width = rng.randint(32, 200)
        rows, labels, selected = drawn(rng, layout, width)
        decoy, _, _ = drawn(rng, rng.choice(LAYOUTS), width - 2)
        dialog = read([*reply(decoy), *rows], width).dialog
        assert (dialog.kind, dialog.title, dialog.selected) == ("permission", "Bash command", selected)
        assert [(choice.digit, choice.option.label) for choice in dialog.choices] == [
            (str(number), label) for number, label in enumerate(labels, 1)
        ]
        assert [choice.option.effect for choice in dialog.choices] == [
            "accept",
            *["widen"] * (len(labels) - 2),
            "reject",
        ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_dialog_in_a_reply_or_a_draft_is_no_dialog(layout):
    rng = random.Random(layout)
    for _ in range(200):
        width = rng.randint(34, 200)
        decoy, _, _ = drawn(rng, "ruled", width - 4)
        decoy = [row.replace("❯", rng.choice("❯ ")) for row in decoy] + [
            "Send or clear your message to answer"
        ]
        draft = rng.choice([[""], ["half a thought"], ["1. Yes", "2. No"]])
        reading = read([*reply(decoy), *composer(layout, width, draft)], width)
        assert (reading.status, reading.dialog, reading.composer.draft) == ("idle", None, "\n".join(draft))


def test_an_older_question_with_tab_marks_and_a_row_below_a_rule():
    rows = [
        "─" * 60,
        "←  ☒ Database  ☐ Features  ✔ Submit  →",
        "",
        "Which features?",
        "",
        "❯ 1. Coupons",
        "     > 90 days old",
        "  2. Type something.",
        "─" * 60,
        "  3. Chat about this",
        "",
        "Enter to select · Tab/Arrow keys to navigate · Esc to cancel",
    ]
    dialog = read(rows, 60).dialog
    assert (dialog.kind, dialog.question) == ("question", "Which features?")
    assert [(tab.label, tab.answered) for tab in dialog.tabs] == [
        ("Database", True),
        ("Features", False),
        ("Submit", False),
    ]
    assert [(choice.option.label, choice.option.text) for choice in dialog.choices] == [
        ("Coupons", "none"),
        ("Type something.", "required"),
        ("Chat about this", "none"),
    ]


def test_a_damaged_screen_never_raises():
    rng = random.Random(2)
    for path in SCREENS:
        rows = path.read_text().split("\n")
        for _ in range(8):
            other = rng.choice(SCREENS).read_text().split("\n")
            cut = rng.randrange(len(rows))
            damaged = rng.choice(
                [
                    rows[:cut],
                    rows[cut:],
                    rows[:cut] + other[cut:],
                    [row[: rng.randrange(120)] for row in rows],
                ]
            )
            assert read_screen(parse("\n".join(damaged))).status in ("idle", "working", "blocked", "unknown")
