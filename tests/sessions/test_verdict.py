"""Statuses and showings, from looks at given times."""

from msgspec.structs import replace

from farpane.agents.protocol import Report
from farpane.agents.reading import Choice, Composer, Reading, Shown
from farpane.sessions.looks import Look
from farpane.sessions.verdict import Verdict
from farpane.sessions.views import stitch
from farpane.terminal.screen import parse
from farpane.wire.dialogs import Option
from farpane_backends.protocol import Capture


def asking(subject="ls", grant="always"):
    choices = (Choice(Option("1", "Yes"), 1), Choice(Option("2", grant), 2))
    return Reading("blocked", range(5), Shown("permission", subject=subject, choices=choices, selected=1))


PROMPT = Reading("working", range(3), composer=Composer(""))
STRANGE = Reading("unknown", range(5))


def see(verdict, at, reading, status, stamp=1):
    verdict.see(Look(at, Capture("", 80), parse(""), reading, Report(status=status, stamp=stamp), False))
    return verdict.showing


def test_a_showing_keeps_its_id_while_the_selection_moves():
    verdict = Verdict(deaf=0.2)
    first = see(verdict, 0, asking(), "blocked")
    moved = replace(asking(), dialog=replace(asking().dialog, selected=2))
    assert see(verdict, 9, moved, "blocked").id == first.id


def test_an_identical_dialog_is_another_showing_though_no_look_fell_between():
    verdict = Verdict(deaf=0.2)
    first = see(verdict, 0, asking(), "blocked", stamp=1)
    assert not see(verdict, 1, asking(), "blocked", stamp=2).is_named(first.id, "1")


def test_a_spent_showing_is_gone_even_if_the_screen_is_the_same():
    verdict = Verdict(deaf=0.2)
    first = see(verdict, 0, asking(), "blocked")
    verdict.spend()
    assert not see(verdict, 1, asking(), "blocked").is_named(first.id, "1")


def test_a_reworded_option_cannot_be_chosen_by_the_old_id_but_the_others_can():
    verdict = Verdict(deaf=0.2)
    first = see(verdict, 0, asking(grant="allow ls -l"), "blocked")
    second = see(verdict, 0.02, asking(grant="allow ls *"), "blocked")
    assert (second.is_named(first.id, "1"), second.is_named(first.id, "2")) == (True, False)
    assert not see(verdict, 0.04, asking("rm x", "allow ls *"), "blocked").is_named(second.id, "1")


def test_an_answered_dialog_that_is_still_drawn_is_not_offered_again():
    verdict = Verdict(deaf=0.2)
    see(verdict, 0, asking(), "blocked")
    assert see(verdict, 1, asking(), "working", stamp=2) is None
    assert verdict.status == "working"


def test_a_dialog_that_the_agent_never_reports_still_needs_you():
    verdict = Verdict(deaf=0.2)
    see(verdict, 0, asking(), "idle")
    assert see(verdict, 1, asking(), "idle").dialog.kind == "permission"


def test_a_reported_wait_that_is_never_drawn_becomes_an_unknown_dialog():
    verdict = Verdict(deaf=0.2)
    assert see(verdict, 0, PROMPT, "blocked") is None
    assert verdict.doubted_for(0.5) == 0.5
    assert see(verdict, 3, PROMPT, "blocked").dialog.kind == "unknown"


def test_an_unknown_screen_does_not_stay_idle():
    verdict = Verdict(deaf=0.2)
    see(verdict, 0, PROMPT, "idle")
    statuses = []
    for at in (1, 1.5, 4):
        see(verdict, at, STRANGE, "idle")
        statuses.append(verdict.status)
    assert statuses == ["idle", "unknown", "blocked"]


def test_only_a_dialog_that_follows_a_key_is_waited_for():
    verdict = Verdict(deaf=0.2)
    see(verdict, 0, PROMPT, "working")
    assert see(verdict, 5, asking(), "blocked").ready == 5
    assert see(verdict, 6, asking("rm x"), "blocked").ready > 6


def test_a_reply_is_stitched_across_scrolling():
    assert stitch(["a", "b", "c", "d"], ["b", "c", "d grown", "e"]) == ["a", "b", "c", "d grown", "e"]
    assert stitch(["a", "b"], ["x", "y"]) == ["x", "y"]
