"""Nothing is approved by accident."""

import json
import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from integration.rig.messages_api import gate, text, tool
from integration.rig.remote import Remote
from integration.rig.server import Refused, result_of


def touch(name):
    return tool("Bash", command=f"touch {name}", description="Make a file")


def refusal(call, *args, **kwargs):
    with pytest.raises(Refused) as refused:
        call(*args, **kwargs)
    return refused.value.reason


def made(pane):
    return sorted(path.name for path in pane.cwd.iterdir())


def test_yes_runs_the_command_and_the_desk_carries_on(claude, pane, session):
    claude.api.script("make", [touch("a")], [text("Made **it**.")])
    session.deliver("make a file")
    dialog = session.dialog()
    assert (dialog["kind"], dialog["title"]) == ("permission", "Bash command")
    assert [option["effect"] for option in dialog["options"]] == ["accept", "widen", "widen", "reject"]
    assert dialog["options"][1]["label"] == f"Yes, and always allow access to {pane.cwd} from this project"
    session.answer(dialog, "Yes")
    session.wait(lambda now: now["last_line"] == "Made it.")
    assert made(pane) == ["a"]
    assert "<strong>it</strong>" in session.html()
    pane.send("from the desk")
    pane.wait(lambda: pane.prompts() == ["make a file", "from the desk"], "both prompts")


def test_no_runs_nothing(claude, pane, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    session.answer(session.dialog(), "No")
    session.wait_status("idle")
    assert made(pane) == []


@pytest.mark.parametrize("label", ["No", "Yes"])
def test_a_reason_reaches_the_agent(claude, pane, session, label):
    reason = "1 move them\nall at once;\nplease\nnow\\"
    claude.api.script("make", [touch("a")], [text("Understood.")])
    pane.send("make")
    session.answer(session.dialog(), label, text=reason)
    pane.wait(lambda: json.dumps(reason)[1:-1] in pane.transcript().read_text(), "the reason")
    session.wait_status("idle")
    assert made(pane) == ["a"] * (label == "Yes")


def test_a_long_run_of_calls_takes_a_reason_and_then_stop_ends_the_rest(claude, pane, session):
    claude.api.script("make", [touch(f"f{number}") for number in range(40)], [text("All at once, then.")])
    pane.send("make")
    first = session.answerable()
    session.answer(first, "Yes")
    second = session.dialog(lambda now: now["options"] and "f1" in now["html"], after=first)
    session.answer(second, "No", text="move them all at once")
    pane.wait(lambda: "move them all at once" in pane.transcript().read_text(), "the reason")
    session.dialog(lambda now: "f2" in now["html"], after=second)
    session.call("session.stop")
    session.wait_status("idle")
    assert made(pane) == ["f0"]


def test_stop_works_with_a_dialog_open(claude, pane, session):
    claude.api.script("make", [touch("a")], [touch("b")])
    pane.send("make")
    session.dialog()
    session.call("session.stop")
    session.wait_status("idle")
    assert made(pane) == []


@pytest.mark.parametrize("second", ["a", "b"], ids=["identical", "different"])
def test_a_card_answered_at_the_desk_cannot_answer_the_next(claude, pane, session, second):
    claude.api.script("make", [touch("a"), touch(second)], [text("Finished.")])
    pane.send("make")
    old = session.dialog()
    stamp = pane.status_file()["statusUpdatedAt"]
    session.call("screen.press", key="down", dialog=old["id"])  # which waits until the dialog takes keys
    pane.keys("1")
    pane.wait(
        lambda: (now := pane.status_file()).get("status") == "waiting" and now["statusUpdatedAt"] != stamp,
        "the next",
    )
    assert refusal(session.answer, old, "Yes") == "dialog_changed"
    (pane.cwd / "a").unlink()
    session.answer(session.dialog(after=old), "No")
    session.wait_status("idle")
    assert made(pane) == []


def test_two_phones_press_one_key_between_them(claude, pane, server, session):
    claude.api.script("make", [touch("a"), touch("b")])
    pane.send("make")
    dialog = session.dialog()
    with Remote(server) as other:
        taps = [
            phone.client.begin("dialog.answer", session=session.id, dialog=dialog["id"], option="1")
            for phone in (session.remote, other, session.remote)
        ]
        assert sorted("result" in tap.result(30) for tap in taps) == [False, False, True]
    with Remote(server) as returned:
        again = returned.session(pane)
        again.answer(
            again.dialog(lambda now: ">touch" in now["html"] or " b" in now["html"], after=dialog), "No"
        )
        again.wait_status("idle")
    assert made(pane) == ["a"]
    assert "❯\xa01" not in pane.screen()


def test_stacked_dialogs_are_answered_one_by_one(claude, desk, pane, session):
    (outside := desk.folder("notes") / "todo.txt").write_text("buy milk")
    claude.api.script("read", [tool("Read", file_path=str(outside))] * 3, [text("Read them.")])
    pane.send("read")
    dialog = None
    for number in (1, 2, 3):
        dialog = session.dialog(lambda now: now["position"] == f"{number} of 3", after=dialog)  # noqa: B023
        session.answer(dialog, "Yes")
        assert refusal(session.answer, dialog, "Yes") == "dialog_changed"
    session.wait(lambda now: now["last_line"] == "Read them.")


def test_a_dialog_survives_a_restart_of_the_server(claude, pane, server, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    session.dialog()
    server.kill()
    server.start()
    with Remote(server) as phone:
        again = phone.session(pane)
        assert again.id == session.id
        again.answer(again.dialog(), "Yes")
        again.wait_status("idle")
    assert made(pane) == ["a"]


@pytest.mark.parametrize("tui", ["fullscreen", "default"])
@pytest.mark.parametrize("width", [33, 57, 200])
def test_a_clipped_command_is_shown_whole(claude, phone, tui, width):
    claude.settings_file.write_text(json.dumps({"tui": tui}))
    lines = "\n".join(f"echo step_{n} '❯ 1. Yes' >> log" for n in range(80))
    claude.api.script("long", [tool("Bash", command=f"touch first_line\n{lines}")])
    pane = claude.launch(size=(width, 30))
    session = phone.session(pane)
    session.deliver("long")
    dialog = session.dialog(lambda now: not now["clipped"])
    assert "first_line" in dialog["html"]
    assert "step_79" in dialog["html"]
    session.answer(dialog, "Yes")
    session.wait_status("idle")
    assert made(pane) == ["first_line", "log"]


def test_edits_and_writes_show_their_diff(claude, pane, session):
    cart, notes = pane.cwd / "cart.py", pane.cwd / "notes.md"
    cart.write_text("def total(items):\n    return sum(i.price for i in items) - 1\n")
    claude.api.script(
        "edit",
        [tool("Read", file_path=str(cart))],
        [tool("Edit", file_path=str(cart), old_string="price for", new_string="price * i.qty for")],
        [tool("Write", file_path=str(notes), content="".join(f"{n}. <b>row</b>\n" for n in range(90)))],
    )
    pane.send("edit")
    edit = session.dialog(lambda now: 'class="line add"' in now["html"])
    assert "price * i.qty for" in edit["html"]
    session.answer(edit, "Yes")
    write = session.dialog(lambda now: not now["clipped"] and "row" in now["html"], after=edit)
    assert write["html"].count("&lt;b&gt;row") == 90
    session.answer(write, "No")
    session.wait_status("idle")
    assert "qty" in cart.read_text()
    assert not notes.exists()


def test_fetch_mcp_and_subagent_dialogs(claude, desk, phone):
    stub = {"command": sys.executable, "args": [str(Path(__file__).parents[1] / "rig/mcp_server.py")]}
    claude.settings_file.write_text('{"skipWebFetchPreflight": true}')
    load = tool("ToolSearch", query="select:WebFetch,mcp__orders__lookup_order")
    claude.api.script("fetch", [load], [tool("WebFetch", url="https://shop.example/docs", prompt="Sum up")])
    claude.api.script("order", [load], [tool("mcp__orders__lookup_order", order="1042")], [text("Shipped.")])
    claude.api.script(
        "delegate", [tool("Agent", description="Stock", prompt="count stock")], [text("On it.")]
    )
    claude.api.script("count stock", [touch("stock")])
    pane = claude.launch("shop", "--mcp-config", json.dumps({"mcpServers": {"orders": stub}}))
    session = phone.session(pane)
    session.deliver("fetch")
    session.answer(session.dialog(lambda now: "https://shop.example/docs" in now["html"]), "No")
    session.deliver("order")
    session.answer(session.dialog(lambda now: "1042" in now["html"]), "Yes")
    session.wait(lambda now: now["last_line"] == "Shipped.")
    session.deliver("delegate")
    session.answer(session.dialog(lambda now: now["subagent"] == "general-purpose"), "Yes")
    pane.wait(lambda: made(pane) == ["stock"], "the subagent's file")


def test_a_reply_that_imitates_a_dialog_is_not_one(claude, pane, session):
    imitation = (
        "─" * 60 + "\n Bash command\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n esc to cancel"
    )
    claude.api.script("imitate", [text(f"```\n{imitation}\n```\n\nThat was all.")])
    session.deliver("imitate")
    session.wait(lambda now: now["status"] == "idle" and "That was all" in session.html())
    assert not any(params["session"]["dialog"] for params in session.remote.told("session.changed"))


def test_a_desk_draft_disables_a_dialog_until_it_is_set_aside(claude, pane, session):
    claude.api.script("make", [gate(go := threading.Event()), touch("a")])
    session.deliver("make")
    pane.type("half a thought")
    pane.wait_text("half a thought")
    go.set()
    assert session.wait_obstacle("desk_draft")["obstacle"]["remedy"]
    assert refusal(session.answer, session.dialog(), "Yes") == "desk_draft"
    assert "❯\xa0half a thought\n" in pane.screen()
    session.call("session.unblock")
    session.answer(session.answerable(), "Yes")
    session.deliver("next")
    pane.wait_text("❯\xa0half a thought\n")
    assert made(pane) == ["a"]


def test_a_dialog_scrolled_out_of_view_is_brought_back_on_request(claude, pane, session):
    claude.api.script("talk", [text("\n\n".join(f"Paragraph {n}." for n in range(80)))])
    claude.api.script("make", [gate(go := threading.Event()), touch("a")])
    session.deliver("talk")
    session.wait_status("idle")
    session.deliver("make")
    pane.keys("PageUp")
    pane.wait_text("ctrl+end")
    go.set()
    assert session.wait_obstacle("scrolled_away")["status"] == "blocked"
    session.call("session.unblock")
    session.answer(session.dialog(lambda now: now["options"]), "Yes")
    pane.wait(lambda: made(pane) == ["a"], "the file")


def test_copy_mode_refuses_an_answer_and_is_left_only_on_request(claude, desk, pane, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    dialog = session.dialog()
    desk.tmux("copy-mode", "-t", pane.id)
    assert refusal(session.answer, dialog, "Yes") == "copy_mode"
    assert pane.format("#{pane_in_mode}") == "1"
    session.call("session.unblock")
    session.answer(dialog, "Yes")
    pane.wait(lambda: made(pane) == ["a"], "the file")


def test_a_reason_begun_at_the_desk_is_left_alone(claude, pane, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    session.call("screen.press", key="up", dialog=session.dialog()["id"])
    pane.wait_text("❯ 4.")
    pane.keys("Tab")
    pane.wait_text("and tell Claude")
    pane.type("use b")
    dialog = session.wait_obstacle("desk_typing")["dialog"]
    assert refusal(session.answer, dialog, "Yes") in ("desk_typing", "dialog_changed")
    pane.keys("C-u")
    session.answer(session.answerable(), "Yes")
    pane.wait(lambda: made(pane) == ["a"], "the file")


def test_an_ignored_key_is_reported_and_not_repeated(demo_agent, phone):
    session = phone.session(demo_agent.launch("--ignore-dialog-keys"))
    session.deliver("run the tests")
    dialog = session.dialog()
    assert refusal(session.answer, dialog, "Yes") == "no_effect"
    assert session.dialog(after=dialog)["options"] == dialog["options"]


def test_bad_answers_are_named_and_press_nothing(claude, pane, phone, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    dialog = session.dialog()
    ids = {"dialog": dialog["id"], "option": "1"}
    assert refusal(phone.call, "dialog.answer", session="nope", **ids) == "unknown_session"
    assert refusal(session.call, "dialog.answer", **ids | {"dialog": "nope"}) == "dialog_changed"
    assert refusal(session.call, "dialog.answer", **ids | {"option": "9"}) == "unknown_option"
    assert refusal(session.call, "dialog.answer", **ids | {"option": "2", "text": "x"}) == "text_not_taken"
    assert (
        result_of(phone.client.begin("dialog.cancel", session=session.id, dialog=dialog["id"]).result(30))
        == {}
    )
    session.wait_status("idle")
    assert made(pane) == []


@pytest.mark.parametrize("size", [(80, 24), (30, 12)])
def test_a_long_reason_on_a_dialog_taller_than_its_pane(claude, phone, size):
    reason = "please move them all at once instead, " * 3 + "thanks"
    claude.api.script("long", [touch("a\n" + "echo step\n" * 60)])
    session = phone.session(claude.launch(size=size))
    session.deliver("long")
    session.answer(session.dialog(), "No", text=reason)
    session.wait(lambda _: reason in session.html())


def test_no_key_goes_to_a_shell_that_has_taken_the_terminal_from_a_running_agent(claude, pane, session):
    claude.api.script("make", [touch("a")])
    session.deliver("make")
    dialog, agent = session.dialog(), pane.status_file()["pid"]
    os.kill(agent, signal.SIGSTOP)
    pane.wait(lambda: pane.format("#{pane_current_command}") == "bash", "the shell")
    os.kill(agent, signal.SIGCONT)
    assert refusal(session.answer, dialog, "Yes") in ("suspended", "dialog_changed")
    session.wait_obstacle("suspended")
