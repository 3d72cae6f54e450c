"""Inputs that once failed, cut down to the least that did."""

import pytest

from farpane.agents.registry import AGENTS
from farpane.terminal.screen import parse
from tests.codex_transcript.kit import event
from tests.conversations.kit import jsonl
from tests.fuzz.targets import TARGETS

FINDINGS = {
    "a row of a no-break space above the composer": ("claude-screen", "\xa0\n────\n❯\n────".encode()),
    "a row of a line separator above a list": ("claude-screen", " \u2028\n ❯ a".encode()),
    "true for a count": ("codex-transcript", jsonl(event("task_started", model_context_window=True))),
    "true for a cost": ("claude-transcript", jsonl({"type": "cost-state", "totalCostUSD": True})),
}


@pytest.mark.parametrize(("target", "data"), FINDINGS.values(), ids=FINDINGS)
def test_it_holds_now(target, data):
    TARGETS[target].check(data)


@pytest.mark.parametrize(
    ("agent", "rows"), [("claude", " ❯ {}\n   {}\n   {}"), ("codex", "› {}\n  {}\n  {}")]
)
def test_a_list_that_repeats_a_number_needs_you_and_offers_nothing(agent, rows):
    def read(*options):
        return AGENTS[agent].read(
            parse(rows.format(*options) + "\n\n Press enter to confirm or esc to cancel")
        )

    assert len(read("1. Yes", "2. Always", "3. No").dialog.choices) == 3
    mixed = read("1. Yes", "2. Always", "2. No")
    assert (mixed.status, mixed.dialog.choices) == ("blocked", ())
