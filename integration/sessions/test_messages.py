"""No message is lost, doubled or altered."""

import contextlib
import os
import random
import re
import signal
import sqlite3
import threading

import pytest

from integration.rig.messages_api import gate, text, tool
from integration.rig.remote import Remote
from integration.rig.server import Refused
from integration.rig.waiting import wait

VERBATIM = [
    "run tests;",
    "- item",
    "C-c",
    "Enter",
    "path C:\\",
    "nice :smile",
    "?",
    "# heading",
    "@cart",
    "/srv/shop is the folder",
    "请修复购物车 🛒👨‍👩‍👧 é" * 80,
    "\n".join(f"line {n}" for n in range(200)),
    " ".join(f"word{n}" for n in range(6000)),
    "x" * 3000,
    "yes",
    "yes",
]


def test_text_arrives_as_typed_once_and_in_order(pane, session):
    for message in [session.send(words) for words in VERBATIM]:
        session.wait_message(message, "delivered")
    assert pane.prompts() == VERBATIM


def test_text_that_the_agent_would_act_on_stays_text(pane, session):
    image = pane.cwd / "shot.png"
    image.write_bytes(b"\x89PNG\r\n\x1a\n")
    sent = ["!touch ran", "a\x1b[201~\rb\x03", "one\r\ntwo", "a\u202eb", str(image), "a\tb"]
    for words in sent:
        session.deliver(words)
    assert pane.prompts() == [" !touch ran", "a[201~\nb", "one\ntwo", "ab", str(image), "a    b"]
    assert not (pane.cwd / "ran").exists()


@pytest.mark.parametrize(("words", "reason"), [(" \n", "empty_message"), ("exit", "would_exit")], ids=len)
def test_what_cannot_arrive_is_refused(demo_agent, phone, words, reason):
    with pytest.raises(Refused) as refused:
        phone.session(demo_agent.launch()).send(words)
    assert refused.value.reason == reason


def test_the_same_id_sends_nothing_more(pane, session):
    for _ in range(3):
        session.call("message.send", id="one", text="hello")
    session.wait_message("one", "delivered")
    assert session.call("message.send", id="one", text="hello")["state"] == "delivered"
    session.deliver("last")
    assert pane.prompts() == ["hello", "last"]


def test_commands_get_a_fitting_confirmation(pane, session):
    session.deliver("hello")
    before = session.now()["conversation"]
    assert "/context" in session.deliver("/context")["note"]
    session.wait_message(session.send("/nosuch thing"), "failed", note="/nosuch")
    cleared, greeting = session.send("/clear"), session.send("hi")
    session.wait_message(greeting, "delivered")
    assert session.remote.message(cleared)["state"] == "delivered"
    assert session.now()["conversation"] != before
    assert pane.prompts() == ["hi"]


def test_a_message_mid_turn_is_queued_by_the_agent_and_confirmed(claude, pane, session):
    claude.api.script("work", [gate(go := threading.Event()), tool("Bash", command="ls")], [text("Worked.")])
    session.deliver("work")
    queued = [session.send("and this"), session.send("and this")]
    for message in queued:
        session.wait_message(message, "sent", note="queue")
    go.set()
    for message in queued:
        session.wait_message(message, "delivered")
    assert pane.prompts() == ["work", "and this", "and this"]
    assert session.html().count("and this") == 2


@pytest.mark.parametrize("call", ["Bash", "AskUserQuestion"])
def test_a_message_waits_for_a_dialog_and_can_be_edited_or_cancelled(claude, pane, session, call):
    options = [{"label": label, "description": label} for label in ("Red", "No")]
    asks = {
        "questions": [{"question": "Which?", "header": "Colour", "multiSelect": False, "options": options}]
    }
    claude.api.script("make", [tool(call, **({"command": "touch a"} if call == "Bash" else asks))])
    session.deliver("make")
    dialog = session.dialog()
    kept, cancelled = session.send("1"), session.send("never")
    session.wait_message(kept, "queued", note="dialog")
    session.call("message.edit", id=kept, text="no, stop")
    session.call("message.dismiss", id=cancelled)
    session.answer(dialog, "No")
    session.wait_message(kept, "delivered")
    session.deliver("last")
    assert pane.prompts() == ["make", "no, stop", "last"]
    assert not (pane.cwd / "a").exists()


def test_a_dialog_that_opens_around_the_paste_is_not_answered(claude, pane, session):
    rng = random.Random(3)
    for number in range(8):
        claude.api.script(f"make {number}", [gate(go := threading.Event()), tool("Bash", command="touch a")])
        session.deliver(f"make {number}")
        threading.Timer(rng.uniform(0, 0.03), go.set).start()
        message = session.send(f"no, stop {number}")
        session.answer(session.answerable(), "No")
        session.wait_message(message, "delivered")
        session.wait_status("idle")
    assert not (pane.cwd / "a").exists()
    assert [words for words in pane.prompts() if "stop" in words] == [f"no, stop {n}" for n in range(8)]


def test_a_desk_draft_is_kept(pane, session):
    pane.type("half a thought")
    pane.wait_text("half a thought")
    session.deliver("from the phone")
    pane.wait_text("❯\xa0half a thought\n")
    assert pane.prompts() == ["from the phone"]


def test_a_draft_already_set_aside_is_not_overwritten(pane, session):
    pane.type("older")
    pane.wait_text("older")
    pane.keys("C-s")
    pane.wait_text("stashed")
    pane.type("gone")
    pane.wait_text("gone")
    pane.keys("C-u")  # its notice shares the row that says "stashed"
    pane.wait_gone("gone")
    pane.type("newer")
    pane.wait_text("newer")
    message = session.send("from the phone")
    session.wait_message(message, "queued", note="nowhere")
    pane.keys("Enter")
    session.wait_message(message, "delivered")
    pane.wait_text("❯\xa0older\n")
    assert pane.prompts() == ["newer", "from the phone"]


def test_a_suggestion_is_not_taken_for_a_draft(claude, phone):
    claude.api.side["suggestion"] = "Yes, go ahead"
    pane = claude.launch(env={"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": 1})
    session = phone.session(pane)
    for words in ("one", "two"):
        session.deliver(words)
        session.wait_status("idle")
    pane.wait_text("Yes, go ahead")
    session.deliver("three")
    assert pane.prompts() == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("enter", "reason"),
    [(("copy-mode",), "copy_mode"), (("send-keys", "C-o"), "other_view"), (("send-keys", "!"), "shell_mode")],
    ids=["copy mode", "transcript view", "shell mode"],
)
def test_a_message_waits_out_another_mode(desk, pane, session, enter, reason):
    desk.tmux(*enter)
    pane.wait(lambda: pane.format("#{pane_in_mode}") == "1" or "❯\xa0" not in pane.screen(), "the mode")
    message = session.send("touch ran\nsecond line")
    session.wait_message(message, "queued", note=session.wait_obstacle(reason)["obstacle"]["message"])
    session.call("session.unblock")
    session.wait_message(message, "delivered")
    assert pane.prompts() == ["touch ran\nsecond line"]
    assert not (pane.cwd / "ran").exists()


def test_vim_mode_takes_messages_and_stops(claude, phone):
    claude.settings_file.write_text('{"editorMode": "vim"}')
    claude.api.script("slow", [text("Starting. "), gate(go := threading.Event())])
    pane = claude.launch()
    pane.wait_text("INSERT")
    session = phone.session(pane)
    session.deliver("slow")
    pane.wait_text("Starting.")
    session.call("session.stop")
    go.set()
    session.deliver("dd in normal mode")
    session.call("session.mode", mode="plan")
    session.deliver("last")
    assert pane.prompts() == ["slow", "dd in normal mode", "last"]


def test_nothing_is_typed_into_the_shell_of_a_suspended_or_ended_agent(pane, phone, session):
    agent = pane.status_file()["pid"]
    pane.keys("C-z")
    pane.wait_text("Stopped")
    message = session.send("touch marker")
    session.wait_message(message, "queued", note="suspended")
    assert session.wait_obstacle("suspended")["status"] == "unknown"
    os.kill(agent, signal.SIGKILL)
    assert session.wait_message(message, "failed")["text"] == "touch marker"
    assert phone.sessions() == []
    pane.send("echo shell-$((1+1))")
    pane.wait_text("shell-2")
    assert not (pane.cwd / "marker").exists()


def test_stop_hands_back_a_message_that_the_agent_had_not_begun(claude, pane, session):
    claude.api.script("slow", [gate(go := threading.Event())])
    session.deliver("slow\nand careful")
    assert session.call("session.stop") == {"returned": "slow\nand careful"}
    go.set()
    with pytest.raises(Refused, match="not_working"):
        session.call("session.stop")
    session.deliver("next")
    assert "careful" not in pane.screen()


def test_an_agent_that_reads_late_gets_one_identical_turn(demo_agent, phone):
    pane = demo_agent.launch("--input-delay", 300)
    words = "\n".join(f"line {n}" for n in range(200))
    phone.session(pane).deliver(words)
    assert [prompt.strip() for prompt in pane.prompts()] == [words]


def test_a_streaming_pane_with_a_tall_status_line_gets_one_copy(demo_agent, phone):
    pane = demo_agent.launch("--status-rows", 8)
    session = phone.session(pane)
    session.deliver("go slowly")
    for _ in range(2):
        session.call("message.send", id="twice", text="and then this")
    session.wait_message("twice", "delivered")
    assert [prompt.strip() for prompt in pane.prompts()] == ["go slowly", "and then this"]


def test_killing_the_server_during_a_send_neither_loses_nor_doubles(pane, server, session):
    rng = random.Random(9)
    outcomes = {}
    for number in range(10):
        words = f"message {number}"
        server.call("message.send", session=session.id, id=words, text=words)
        threading.Timer(rng.uniform(0, 0.05), server.process.kill).start()
        server.process.wait()
        server.start()
        with Remote(server) as phone:

            def settled(words=words, phone=phone):
                state = phone.call("message.send", session=session.id, id=words, text=words)["state"]
                return state not in ("queued", "sent") and state

            outcomes[words] = wait(settled, "an outcome", explain=pane.screen)
            if outcomes[words] != "delivered":
                assert phone.message(words)["text"] == words
    assert pane.prompts() == [words for words, state in outcomes.items() if state == "delivered"]


def test_a_message_left_in_the_composer_by_a_crash_is_submitted_once(pane, server, session):
    conversation = session.now()["conversation"]
    server.kill()
    pane.paste("left behind ")
    with sqlite3.connect(server.home / "state.db") as state:
        state.execute(
            "INSERT INTO messages (id, session, project, text, at, stage, agent, home, conversation, mark)"
            " VALUES ('m', ?, 'shop', 'left behind', 1, 'typing', 'claude', ?, ?, 0)",
            (session.id, str(pane.claude.config_dir), conversation),
        )
    server.start()
    pane.wait(lambda: pane.prompts() == ["left behind"], "the message")
    wait(lambda: server.call("messages.watch") == {"messages": []}, "its confirmation")


# Codex holds fast typing back for a moment, so words just after our paste may be drawn after our last look.
@pytest.mark.parametrize(("name", "when"), [("claude", "after-paste-buffer"), ("codex", "after-load-buffer")])
def test_a_message_is_taken_back_when_the_desk_types_into_it(request, phone, name, when):
    pane = request.getfixturevalue(name).launch()
    session = phone.session(pane)
    session.deliver("hello")
    session.wait_status("idle")
    # The hook types at the very moment that our paste goes in.
    hook = f"set-hook -gu {when} ; send-keys -t {pane.id} -l 'desk words'"
    pane.desk.tmux("set-hook", "-g", when, hook)
    message = session.send("from the phone")
    session.wait_message(message, "queued", note="desk")
    pane.wait(lambda: re.search(r"(?m)^[❯›]\sdesk words$", pane.screen()), "the desk's words alone")


def test_a_desk_draft_with_the_same_words_is_still_the_desk_s(pane, session):
    pane.type("yes")
    pane.wait_text("❯\xa0yes")
    session.deliver("yes")
    pane.wait_text("❯\xa0yes")
    assert pane.prompts() == ["yes"]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_messages_go_without_colours_and_an_exit_is_confirmed(request, phone, name):
    agent = request.getfixturevalue(name)
    agent.api.script("slow", [gate(go := threading.Event()), text("Finished.")])
    session = phone.session(agent.launch(env={"NO_COLOR": 1}, ready=False))
    session.deliver("slow")
    queued = [session.send("one"), session.send("two")]
    session.wait_message(queued[1], *{"claude": ("sent", "queue"), "codex": ("queued", "")}[name])
    go.set()
    for message in queued:
        session.wait_message(message, "delivered")
    session.wait_status("idle")
    session.deliver("/exit")


def test_a_message_deleted_at_the_desk_becomes_unknown_though_the_desk_keeps_scrolling(claude, pane, session):
    claude.api.script("work", [gate(finish := threading.Event()), text("Worked.")])
    session.deliver("work")
    session.wait_status("working")
    message = session.send("and then this")
    session.wait_message(message, "sent", "queue")
    pane.wait_text("Press up")
    pane.keys("Up")
    pane.wait(lambda: "Press up" not in pane.screen(), "the message to be back in the prompt")
    pane.keys("C-e", "C-u")
    pane.wait(lambda: "and then this" not in pane.screen(), "the prompt to be empty")
    finish.set()

    def settled():
        pane.desk.tmux("copy-mode", "-t", pane.id)
        session.call("screen.watch")
        session.wait_obstacle("copy_mode")
        pane.desk.tmux("copy-mode", "-q", "-t", pane.id)
        session.wait(lambda now: not now["obstacle"])
        with contextlib.suppress(TimeoutError):
            return wait(lambda: session.remote.message(message)["state"] == "unknown", timeout=2)

    wait(settled, "the message to be unknown", timeout=60)
    assert "and then this" not in pane.prompts()
