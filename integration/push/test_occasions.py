"""What is pushed and what is not. That nothing was sent is shown by what arrives next."""

import os
import pty
import subprocess

import pytest

from integration.rig.desk import TMUX
from integration.rig.messages_api import tool
from integration.rig.remote import Remote
from integration.rig.waiting import wait


def block(remote, pane, prompt="run the tests"):
    session = remote.session(pane)
    pane.send(prompt)
    session.dialog()
    return session


def test_a_dialog_of_the_real_agent_is_pushed_once_through_a_resize_and_a_restart(
    claude, demo_agent, server, inbox
):
    claude.api.script("make it", [tool("Bash", command="touch secret-" + "long-name-" * 12)])
    pane, other = claude.launch("shop"), demo_agent.launch(folder="blog")
    with Remote(server) as remote:
        session = block(remote, pane, "make it")
        push = inbox.wait(1)
        assert push.payload == {
            "web_push": 8030,
            "notification": {
                "title": "shop needs you",
                "body": "Claude Code asks for permission.",
                "navigate": f"https://desk.tail1234.ts.net:8443/#/session/{session.id}",
                "tag": session.id,
                "app_badge": 1,
            },
            "app_badge": 1,
        }
        assert (push.headers["Urgency"], push.claims["sub"]) == ("high", "https://desk.tail1234.ts.net")
        pane.resize(50)
        pane.wait(lambda: max(map(len, pane.screen().splitlines())) <= 50, "a redraw")
        wait(lambda: server.call("push.settings")["outcome"])

    server.stop()
    other.send("ask me")
    other.wait_status("waiting")
    server.start()
    assert inbox.wait(2).payload["app_badge"] == 2
    other.keys("1")
    other.wait_status("idle")
    other.send("run the tests")
    inbox.wait(3)
    assert inbox.titles() == ["shop needs you", "blog needs you", "blog needs you"]
    assert inbox.pushes[1].headers["Authorization"] == inbox.pushes[2].headers["Authorization"]


def test_turns_from_afar_are_merged_and_a_short_one_from_the_desk_is_not_pushed(demo_agent, remote, inbox):
    panes = [demo_agent.launch(folder=name) for name in ("shop", "blog", "desk")]
    *afar, _ = sessions = [remote.session(pane) for pane in panes]
    for session in afar:
        session.send("run the tests")
    panes[2].send("run the tests")
    inbox.wait(3)
    for pane in reversed(panes):
        pane.keys("1")
    push = inbox.wait(4)
    assert [session.now()["status"] for session in sessions] == ["idle"] * 3
    assert push.title == "2 sessions have finished"
    assert sorted(push.payload["notification"]["body"].split(", ")) == ["blog", "shop"]


@pytest.mark.parametrize("config", ["push_hold = 0\npush_short_turn = 0"])
def test_a_long_turn_that_ends_while_the_server_is_stopped_is_pushed(demo_agent, server, inbox):
    pane = demo_agent.launch()
    with Remote(server) as remote:
        session = remote.session(pane)
        pane.send("go slowly")
        session.wait_status("working")
        remote.call("ping")
    server.stop()
    pane.keys("Escape")
    pane.wait_status("idle")
    server.start()
    assert inbox.wait(1).title == "shop has finished"


def test_nothing_goes_to_a_device_that_is_looking_until_its_socket_drops(demo_agent, server, service, inbox):
    token = server.cli("token", "create", "tablet").stdout.strip()
    pane = demo_agent.launch()
    with server.connect({"Authorization": f"Bearer {token}"}) as tablet, Remote(server) as remote:
        watching = service.subscribe(tablet.call)
        tablet.call("push.presence", looking=True)
        session = block(remote, pane)
        inbox.wait(1)
        session.answer(session.dialog(), "No")
        session.wait_status("idle")
        block(remote, pane, "ask me")
        inbox.wait(2)
        assert watching.attempts == 0
    assert watching.wait(1).payload["notification"]["body"] == "Claude Code has a question."


def test_only_an_app_that_was_in_front_has_seen_a_dialog(demo_agent, server, service, remote, inbox):
    session = remote.session(demo_agent.launch())
    token = server.cli("token", "create", "tablet").stdout.strip()
    with server.connect({"Authorization": f"Bearer {token}"}) as tablet:
        watching = service.subscribe(tablet.call)
        tablet.call("push.presence", looking=True)
        inbox.answers += [(503, "ServiceUnavailable")] * 3
        session.send("run the tests")
        wait(lambda: inbox.attempts == 3)  # the pauses between tries let the dialog be noticed
        server.call("push.presence", looking=False)
        tablet.call("push.presence", looking=False)
    assert inbox.wait(1).title == "shop needs you"
    assert watching.attempts == 0


@pytest.mark.parametrize("config", ["push_hold = 5"])
def test_typing_at_the_desk_holds_that_panes_push_only(desk, demo_agent, remote, inbox):
    answered, left = (demo_agent.launch(folder=name) for name in ("answered", "left"))
    elsewhere = remote.session(demo_agent.launch(folder="elsewhere"))
    keyboard, terminal = pty.openpty()
    attach = [TMUX, "-S", desk.socket, "attach", "-t", answered.id]
    env = desk.env | {"TERM": "xterm"}
    with subprocess.Popen(attach, stdin=terminal, stdout=terminal, env=env) as client:
        try:
            wait(lambda: answered.format("#{session_attached}") == "1")
            first, second = remote.session(answered), remote.session(left)
            os.write(keyboard, b"\x1b[D")
            first.send("run the tests")
            first.dialog()
            os.write(keyboard, b"\x1b[D")
            elsewhere.send("run the tests")
            inbox.wait(1)
            os.write(keyboard, b"1")
            first.wait_status("idle")

            second.call("screen.watch")
            left.type("run the tests")
            remote.client.wait_event("screen.changed", lambda view: "run the tests" in str(view))
            left.keys("Enter")
            second.dialog()
            elsewhere.answer(elsewhere.dialog(), "No")
            elsewhere.send("ask me")
            inbox.wait(3)
        finally:
            client.terminate()
            os.close(keyboard)
            os.close(terminal)
    assert inbox.titles() == ["elsewhere needs you", "elsewhere needs you", "left needs you"]


def test_a_muted_session_an_unwanted_kind_and_a_revoked_device_get_nothing(
    demo_agent, server, service, remote, inbox
):
    quiet = {}
    for name in "choosy", "lost":
        token = server.cli("token", "create", name).stdout.strip()
        with server.connect({"Authorization": f"Bearer {token}"}) as device:
            quiet[name] = service.subscribe(device.call)
            device.call("push.choose", dialogs=name == "lost")
    server.cli("devices", "revoke", "lost")
    muted, loud = (demo_agent.launch(folder=name) for name in ("muted", "loud"))
    remote.session(muted).call("push.mute", muted=True)
    block(remote, muted)
    block(remote, loud)
    assert inbox.wait(1).title == "loud needs you"
    wait(lambda: server.call("push.settings")["outcome"])
    assert [each.attempts for each in quiet.values()] == [0, 0]
    assert {each["name"] for each in server.call("push.status")["devices"]} == {"rig", "choosy"}
    muted.close()
    wait(lambda: server.call("push.settings")["muted"] == [])
