"""The real Codex."""

import json
import random
import threading

import pytest

from integration.rig.codex import CODEX
from integration.rig.desk import Pane
from integration.rig.remote import Remote
from integration.rig.responses_api import call, gate, javascript, patch, plan, question, shell, text
from integration.rig.server import Refused


@pytest.fixture
def pane(codex):
    return codex.launch()


def made(pane):
    return sorted(path.name for path in pane.cwd.iterdir())


def test_a_command_is_approved_and_another_declined(codex, pane, session):
    long = "touch a\n" + "\n".join(f"echo step_{n}" for n in range(60))
    codex.api.script("make", [shell(long)], [shell("touch b")])
    session.deliver("make")
    first = session.dialog(lambda now: not now["clipped"])
    assert (session.now()["agent"], first["kind"]) == ("codex", "permission")
    assert "step_59" in first["html"]
    session.answer(first, "Yes, proceed")
    session.answer(session.dialog(after=first), "No")
    session.wait_status("idle")
    assert made(pane) == ["a"]


def test_a_patch_shows_its_diff(codex, pane, session):
    codex.api.script("fix", [patch("*** Add File: notes.md\n+Remember <this>")], [text("Added.")])
    session.deliver("fix")
    dialog = session.dialog(lambda now: 'class="line add"' in now["html"])
    assert "Remember &lt;this&gt;" in dialog["html"]
    session.answer(dialog, "Yes, proceed")
    session.wait(lambda now: now["last_line"] == "Added.")
    assert made(pane) == ["notes.md"]


def test_an_identical_approval_that_follows_at_once_is_another_dialog(codex, pane, session):
    asks = {"cmd": "mktemp -p .", "sandbox_permissions": "require_escalated", "justification": "May I?"}
    codex.api.script(
        "both", [javascript(f"await Promise.all([1, 2].map(() => tools.exec_command({json.dumps(asks)})));")]
    )
    session.deliver("both")
    old = session.dialog()
    pane.keys("1")
    pane.wait_text("You approved")
    with pytest.raises(Refused, match="dialog_changed"):
        session.answer(old, "Yes, proceed")
    session.answer(session.dialog(after=old), "No")
    session.wait_status("idle")
    assert len(made(pane)) <= 1


@pytest.mark.parametrize("steer", [False, True])
def test_a_message_never_approves_a_dialog_that_opens_around_it(codex, pane, session, steer):
    rng = random.Random(5)
    for number in range(5):
        codex.api.script(f"make {number}", [gate(go := threading.Event()), shell("touch a")])
        session.deliver(f"make {number}")
        threading.Timer(rng.uniform(0, 0.03), go.set).start()
        message = session.send(f"no, stop {number}", steer=steer)

        def settled(now, message=message):
            return now["dialog"] or session.remote.message(message)["state"] in ("delivered", "unknown")

        while (now := session.wait(lambda now: settled(now) and now["status"] != "working"))["dialog"]:
            session.answer(now["dialog"], "No")
    assert made(pane) == []
    assert len(set(codex.prompts())) == len(codex.prompts())


def test_text_arrives_as_typed(codex, pane, session):
    texts = [
        "!touch ran",
        "look at @cal",
        "pay $HOME",
        "/srv/shop is the folder",
        "a\tb\\",
        "exit",
        "请修复购物车 🛒👨‍👩‍👧",
        "\n".join(f"line {n}" for n in range(40)),
        " ".join(f"word{n}" for n in range(6000)),
        "yes",
        "yes",
    ]
    for message in [session.send(words) for words in texts]:
        session.wait_message(message, "delivered")
    assert codex.prompts() == texts
    assert made(pane) == []


def test_mid_turn_a_message_waits_unless_it_steers(codex, session):
    codex.api.script("slow", [gate(go := threading.Event())])
    codex.api.script("cut in", [gate(go)])
    session.deliver("slow")
    session.wait_status("working")
    waiting, changed = session.send("afterwards"), session.send("and cut in too")
    session.wait_message(waiting, "queued", note="turn ends")
    session.wait_message(session.send("cut in", steer=True), "delivered")
    session.call("message.steer", id=changed)
    session.wait_message(changed, "delivered")
    go.set()
    session.wait_message(waiting, "delivered")
    assert codex.prompts() == ["slow", "cut in", "and cut in too", "afterwards"]


def test_a_message_waits_for_a_desk_draft(codex, pane, session):
    pane.paste("half a thought")
    pane.wait_text("half a thought")
    message = session.send("from the phone")
    session.wait_message(message, "queued", note="half-typed")
    pane.keys("Enter")
    session.wait_message(message, "delivered")
    assert codex.prompts() == ["half a thought", "from the phone"]


def test_stop_and_the_live_reply(codex, phone, session):
    codex.api.script("talk", [text("First <line>.\n\nSecond line.\n\n", hold=60)])
    session.call("activity.watch")
    session.deliver("talk")
    phone.client.wait_event("activity.changed", lambda activity: "First &lt;line&gt;." in activity["html"])
    session.call("session.stop")
    session.wait_status("idle")


def test_commands(codex, pane, session):
    session.deliver("hello")
    before = session.wait_status("idle")["conversation"]
    session.wait_message(session.send("/nosuch thing"), "failed", note="/nosuch")
    session.deliver("/new")
    session.deliver("hi")
    assert session.now()["conversation"] not in (None, before)
    assert "hello" not in session.html()
    assert codex.prompts() == ["hello", "hi"]


def test_questions_and_a_plan(codex, pane, session):
    asking = question("Which database?", "SQLite", "MongoDB", more=[question("Which login?", "Password")])
    codex.api.script("ask", [asking], [plan("# Coupons\n\n1. Add a **model**")])
    session.call("session.mode", mode="plan")
    assert session.now()["controls"]["mode"]["id"] == "plan"
    session.deliver("ask")
    first = session.dialog()
    assert (first["kind"], first["title"], first["position"]) == ("question", "Which database?", "1 of 2")
    session.answer(first, "MongoDB")
    session.answer(session.dialog(after=first), "None of the above", text="1 passkey\nplease")
    proposal = session.dialog(lambda now: "<strong>model</strong>" in now["html"])
    assert proposal["kind"] == "plan"
    assert all(words in session.html() for words in ("MongoDB", "1 passkey"))
    session.answer(proposal, "Yes, implement")
    session.wait(lambda now: now["controls"]["mode"]["id"] == "default")


def test_a_question_asked_mid_turn_is_opened_on_request(codex, session):
    asking = call("request_user_input_async", questions=[{"title": "Which one?", "options": ["Red", "Blue"]}])
    codex.api.script("wonder", [asking], [gate(go := threading.Event())])
    session.deliver("wonder")
    assert session.wait_obstacle("question_waiting")["status"] == "working"
    session.call("session.unblock")
    session.answer(session.dialog(), "Other", text="Green")
    go.set()
    session.wait(lambda now: "Green" in session.html())


def test_model_and_permissions_change_for_this_session_only(codex, session):
    session.deliver("hello")
    assert session.wait(lambda now: now["controls"]["context_tokens"])["controls"]["context_window"]
    saved = codex.config_file.read_bytes()
    session.call("session.picker", picker="model")
    models = session.dialog()
    model = models["options"][1]["label"]
    session.answer(models, model)
    session.answer(session.dialog(after=models), "High")
    session.wait(lambda now: (now["controls"]["model"], now["controls"]["effort"]) == (model, "high"))
    session.call("session.picker", picker="permissions")
    session.answer(session.dialog(), "Full Access")
    session.answer(session.dialog(lambda now: now["kind"] == "trust"), "Yes")
    session.wait(lambda now: now["ungated"])
    assert codex.config_file.read_bytes() == saved


def test_a_session_that_farpane_starts_binds_exactly_after_its_trust_dialog(codex, desk, phone, session):
    session.deliver("the neighbour")
    exports = "".join(f"export {name}={value}\n" for name, value in codex.env.items())
    (desk.home / ".profile").write_text(f"{exports}PATH={CODEX.parent}:$PATH\n")
    (desk.folder("new/.git") / "HEAD").write_text("ref: refs/heads/main\n")
    opened = phone.call("session.start", cwd="~/new", agent="codex", message="first words")["session"]
    started = phone.session(Pane(desk, opened["pane"], None))
    started.answer(started.dialog(lambda now: now["kind"] == "trust"), "Trust")
    started.wait_message("first", "delivered")
    assert ("first words" in started.html(), "neighbour" in started.html()) == (True, False)


def test_namesakes_bind_only_on_proof(codex, server):
    server.stop()
    panes = [codex.launch() for _ in range(3)]
    for pane, words in zip(panes, ("alpha", "beta", "gamma"), strict=True):
        pane.send(words)
        pane.wait(lambda pane=pane: pane.title().startswith(codex.api.title), "its name")
    server.start()
    with Remote(server) as phone:
        by_message, by_tap, untouched = (phone.session(pane) for pane in panes)
        by_message.deliver("delta")
        by_tap.call("session.identify")
        by_tap.wait(lambda now: now["conversation"] and now["status"] == "idle")
        words = ("alpha", "beta", "gamma", "delta")
        assert [word for word in words if word in by_message.html()] == ["alpha", "delta"]
        assert [word for word in words if word in by_tap.html()] == ["beta"]
        assert (untouched.now()["conversation"], untouched.now()["identifiable"]) == (None, True)

        by_tap.pane.send("/fork")  # which copies the name
        by_tap.wait(lambda now: now["conversation"] is None, "to let go of its conversation")


@pytest.mark.parametrize("arguments", [(), ("--no-daemon",)])
def test_sessions_with_names_of_their_own_bind_unasked(codex, phone, arguments):
    codex.api.titles = {"alpha": "First", "beta": "Second"}
    sessions = {words: phone.session(codex.launch("shop", *arguments)) for words in codex.api.titles}
    for words, session in sessions.items():
        session.pane.send(words)
    for words, session in sessions.items():
        now = session.wait(lambda now: now["conversation"] and now["last_line"] == "Done.")
        assert [each for each in sessions if each in session.html()] == [words]
        told = (params["session"] for params in phone.told("session.changed"))
        assert {each["conversation"] for each in told if each["id"] == session.id} <= {
            None,
            now["conversation"],
        }
