"""The core loop with the real Claude Code in herdr: the stand-in, and the real one when HERDR_BIN is set."""

import contextlib
import json
import os
import signal

import pytest

from integration.rig import herdr_guest
from integration.rig.herdr_client import Socket
from integration.rig.herdr_desk import HERDRS
from integration.rig.herdr_faults import FAULTS
from integration.rig.messages_api import text
from integration.rig.remote import Remote
from integration.rig.server import Server
from integration.rig.waiting import wait
from integration.sessions.test_permissions import made, refusal, touch
from integration.sessions.test_starting import install, start


@pytest.fixture(params=list(HERDRS))
def desk(request):
    with HERDRS[request.param]() as desk:
        yield desk


def herdr_state(phone):
    return next(each for each in phone.call("sessions.list")["backends"] if each["name"] == "herdr")


def test_a_message_is_delivered_and_its_command_approved(claude, pane, session):
    claude.api.script("make", [touch("a")], [text("Made **it**.")])
    assert session.now()["backend"] == "herdr"
    session.deliver("make a file")
    dialog = session.dialog()
    assert dialog["options"][1]["label"] == f"Yes, and always allow access to {pane.cwd} from this project"
    session.answer(dialog, "Yes")
    session.wait(lambda now: now["last_line"] == "Made it." and now["status"] == "idle")
    assert made(pane) == ["a"]


def test_a_card_answered_at_the_desk_cannot_answer_the_next(claude, pane, session):
    claude.api.script("make", [touch("a"), touch("a")], [text("Finished.")])
    pane.send("make")
    old = session.dialog()
    session.call("screen.press", key="down", dialog=old["id"])  # which waits until the dialog takes keys
    pane.keys("1")
    pane.wait(lambda: made(pane) and "❯ 1." in pane.screen(), "the next")
    assert refusal(session.answer, old, "Yes") == "dialog_changed"
    (pane.cwd / "a").unlink()
    session.answer(session.dialog(after=old), "No", text="not\ntwice")
    session.wait_status("idle")
    assert made(pane) == []


def test_long_messages_arrive_as_typed_and_a_desk_draft_is_kept(pane, session):
    pane.type("half a thought")
    pane.wait_text("half a thought")
    sent = [
        "C-c",
        "请修复购物车 🛒👨‍👩‍👧 é" * 80,
        "\n".join(f"line {n}" for n in range(200)),
        " ".join(f"word{n}" for n in range(9000)),
    ]
    for words in sent:
        session.deliver(words)
    pane.wait_text("❯\xa0half a thought\n")
    assert pane.prompts() == sent


def test_a_trust_dialog_that_herdr_calls_idle_needs_you(claude, desk, phone):
    pane = claude.launch(trust=False, ready=False, size=(30, 40))  # herdr misses a hint that has wrapped
    session = phone.session(pane)
    dialog = session.dialog(lambda now: now["kind"] == "trust")
    desk.wait_agent(pane.id, "idle")
    message = session.send("hello")
    session.wait_message(message, "queued", note="dialog")
    assert session.now()["status"] == "blocked"
    session.answer(dialog, "Yes, I trust")
    session.wait_message(message, "delivered")
    assert pane.prompts() == ["hello"]


def test_starts_an_agent_whose_pane_closes_with_it(claude, desk, phone):
    install(claude)
    folder = desk.folder("a b;$(echo x)'")
    claude.trust(folder)
    session = start(phone, claude, folder, backend="herdr", message="hello")
    session.wait_message("first", "delivered")
    assert (session.now()["backend"], session.now()["cwd"]) == ("herdr", str(folder))
    session.wait_status("idle")
    session.pane.send("/exit")
    wait(lambda: not phone.sessions() and not desk.herdr("pane.list")["panes"], "the pane to close")


def test_another_agent_is_listed_with_its_status_screen_and_keys(desk, phone):
    pane = herdr_guest.launch(desk)
    session = phone.session(pane)
    assert session.wait_status("idle")["agent"] == "gemini"
    pane.type("w")
    session.wait_status("working")
    pane.type("b")
    dialog = session.dialog()
    assert "Allow execution" in json.dumps(session.call("screen.watch"))
    session.call("screen.press", key="1", dialog=dialog["id"])
    phone.client.wait_event("screen.changed", lambda view: "Allowed it" in json.dumps(view))
    session.wait_status("idle")
    pane.type("q")
    wait(lambda: not phone.sessions(), "the session to end")


def test_a_session_goes_on_when_its_pane_is_moved(desk, pane, phone, session):
    desk.open()
    desk.move(pane)
    assert phone.session(pane).id == session.id
    session.deliver("still there")


def test_a_restart_shows_as_offline_and_an_old_card_answers_nothing_new(claude, desk, pane, phone, session):
    claude.api.script("make", [touch("a")])
    pane.send("make")
    old = session.dialog()
    desk.kill_herdr()
    wait(lambda: herdr_state(phone)["state"] == "offline" and not phone.sessions(), "herdr to be missed")
    desk.start_herdr()
    again = phone.session(claude.launch())
    assert (again.pane.id, herdr_state(phone)["state"]) == (pane.id, "online")
    again.deliver("make")
    again.dialog()
    assert refusal(session.answer, old, "Yes") in ("unknown_session", "session_ended")
    assert made(pane) == []


def test_a_hung_herdr_holds_up_only_its_own_sessions(claude, desk, phone, session):
    well = phone.session(claude.launch(backend="tmux"))
    os.kill(desk.process.pid, signal.SIGSTOP)
    try:
        well.deliver("still here")
        session.wait(lambda now: "not answering" in (now["note"] or ""), "to report the hang")
        message = session.send("later")
    finally:
        os.kill(desk.process.pid, signal.SIGCONT)
    session.wait_message(message, "delivered")


def test_sockets_that_misbehave_spare_the_healthy(claude, desk):
    with contextlib.ExitStack() as stack:
        bad = [stack.enter_context(Socket(desk.root / name, serve)) for name, (serve, _) in FAULTS.items()]
        sockets = ":".join(map(str, [*(each.address for each in bad), desk.herdr_socket]))
        server = stack.enter_context(Server(desk, env={"FARPANE_HERDR_SOCKETS": sockets}))
        phone = stack.enter_context(Remote(server))
        for backend in ("tmux", "herdr"):
            phone.session(claude.launch(backend=backend)).deliver("hello")
        assert any(words in herdr_state(phone)["message"] for _, words in FAULTS.values())
        assert "Traceback" not in server.log()
