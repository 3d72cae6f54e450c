"""Modes, pickers and the live views: the desk does not notice."""

import json
import threading

import pytest

from integration.rig.messages_api import gate, text, tool
from integration.rig.server import Refused


def in_mode(session, mode):
    return session.now()["controls"]["mode"]["id"] == mode


def test_switches_mode_and_leaves_the_draft(claude, pane, session):
    for mode in ("plan", "acceptEdits", "default", "auto", "default"):
        session.call("session.mode", mode=mode)
        assert in_mode(session, mode)
    pane.wait_text("❯\xa0\n")
    pane.type("half a thought")
    pane.wait_text("half a thought")
    session.call("session.mode", mode="plan")
    assert "❯\xa0half a thought\n" in pane.screen()
    assert claude.settings_file.read_text() == "{}"


def test_switching_mode_never_approves_an_edit(claude, pane, session):
    for number in range(8):
        write = tool("Write", file_path=str(pane.cwd / "a"), content="x")
        claude.api.script(f"write {number}", [gate(go := threading.Event()), write])
        session.deliver(f"write {number}")
        threading.Timer(number * 0.008, go.set).start()
        try:
            session.call("session.mode", mode="plan" if in_mode(session, "default") else "default")
        except Refused as refused:
            assert refused.reason in ("dialog_open", "screen_changed", "dialog_changed")
        now = session.wait(lambda now: now["status"] == "idle" or (now["dialog"] and not now["obstacle"]))
        if now["dialog"]:
            with pytest.raises(Refused, match="dialog_open"):
                session.call("session.mode", mode="acceptEdits")
            session.answer(session.dialog(), "No")
            session.wait_status("idle")
    assert not (pane.cwd / "a").exists()


@pytest.mark.parametrize("width", [40, 100])
def test_switches_model_and_effort_mid_turn_for_this_session_only(claude, phone, width):
    claude.settings_file.write_bytes(saved := b'{\r\n  "effortLevel": "medium"\r\n}')
    claude.api.script("slow", [gate(go := threading.Event()), text("Finished.")])
    pane = claude.launch(size=(width, 40))
    session = phone.session(pane)
    session.deliver("slow")
    session.call("session.picker", picker="model")
    picker = session.dialog()
    assert [option["label"] for option in picker["options"] if option["checked"]] == ["Default (recommended)"]
    session.answer(picker, "Sonnet")
    go.set()
    session.wait(
        lambda now: (now["controls"]["model"] or "").startswith("Sonnet") and now["status"] == "idle"
    )
    session.call("session.picker", picker="effort")
    picker = session.dialog()
    while "high" not in [option["label"] for option in picker["options"]]:
        session.answer(picker, "›")
        picker = session.dialog(after=picker)
    session.answer(picker, "high")
    session.deliver("hello")
    now = session.wait(lambda now: now["last_line"] == "Done.")["controls"]
    assert (now["model"][:6], now["effort"]) == ("Sonnet", "high")
    assert now["context_tokens"] >= 19_500
    assert claude.settings_file.read_bytes() == saved


def test_watching_the_screen_shows_changes_and_moves_nothing(desk, pane, phone, session):
    shape = "#{pane_width}x#{pane_height} #{pane_in_mode} #{session_attached}"
    before = pane.format(shape)
    view = session.call("screen.watch")
    assert (view["columns"], len(view["rows"])) == (80, 40)
    assert any(run.get("fg") for row in view["rows"] for run in row)
    pane.type("typed at the desk")
    phone.client.wait_event("screen.changed", lambda view: "typed at the desk" in json.dumps(view))
    assert pane.format(shape) == before


def test_a_key_meant_for_the_composer_does_not_reach_a_dialog(claude, pane, session):
    claude.api.script("make", [tool("Bash", command="touch a")])
    session.call("screen.type", text="make")
    session.call("screen.press", key="enter")
    dialog = session.dialog()
    with pytest.raises(Refused, match="dialog_changed"):
        session.call("screen.press", key="enter")
    session.call("screen.press", key="escape", dialog=dialog["id"])
    session.wait_status("idle")
    assert not (pane.cwd / "a").exists()


def test_a_secret_typed_on_the_screen_is_stored_nowhere(demo_agent, desk, phone):
    session = phone.session(demo_agent.launch("--secret-on", "log in"))
    session.send("log in")
    dialog = session.dialog()
    session.call("screen.type", text="dummy-pass", dialog=dialog["id"])
    session.call("screen.press", key="enter", dialog=dialog["id"])
    session.wait(lambda now: now["dialog"] is None)
    assert not [
        path for path in desk.root.rglob("*") if path.is_file() and b"dummy-pass" in path.read_bytes()
    ]
    assert desk.tmux("list-buffers") == ""


def test_the_reply_grows_on_the_phone_before_the_transcript_has_it(claude, pane, phone, session):
    reply = "\n\n".join(
        f"Paragraph {n} of a <long> reply, with enough words in it to wrap once." * 2 for n in range(20)
    )
    claude.api.script(
        "talk",
        [gate(start := threading.Event()), text(reply + "\n\n", delay=0.006), gate(end := threading.Event())],
    )
    session.deliver("talk")
    pane.wait_text("…")
    activity = session.call("activity.watch")
    assert ("…" in activity["line"], activity["html"]) == (True, "")
    start.set()
    whole = phone.client.wait_event("activity.changed", lambda activity: "Paragraph 19" in activity["html"])
    assert (
        "Paragraph 17 of a &lt;long&gt; reply, with enough words in it to wrap once.Paragraph 17"
        in whole["html"]
    )
    assert "Paragraph" not in session.html()
    end.set()
    session.wait_status("idle")
    assert phone.told("activity.changed")[-1]["html"] == ""


def test_inspect_saves_and_explains_a_live_pane(claude, desk, pane, server):
    claude.api.script("make", [tool("Bash", command="touch a")])
    pane.send("make")
    pane.wait_text("esc to cancel")
    live = json.loads(server.cli("inspect", "--pane", pane.id).stdout)
    assert (live["status"], live["report"]["status"]) == ("blocked", "blocked")
    saved = json.loads(server.cli("inspect", "--agent", "claude", desk.home / live["saved"]).stdout)
    assert saved["dialog"] == live["dialog"]
    assert "no pane %99" in server.cli("inspect", "--pane", "%99", check=False).stderr


def test_a_mode_that_is_switched_off_is_neither_reached_nor_overshot(claude, phone):
    unseen = '{"permissions": {"disableAutoMode": "disable"}}'  # not in a file that Farpane reads
    session = phone.session(claude.launch("shop", "--settings", unseen, mode="plan"))
    session.call("session.mode", mode="default")
    with pytest.raises(Refused, match="mode_unavailable"):
        session.call("session.mode", mode="auto")
    assert in_mode(session, "default")
    session.pane.wait_text("❯\xa0\n")
