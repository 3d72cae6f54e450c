"""The right conversation, or none."""

import json
import os
import signal
import subprocess

import pytest

from integration.rig.claude import CLAUDE, Claude
from integration.rig.desk import Desk
from integration.rig.messages_api import text, tool
from integration.rig.remote import Remote
from integration.rig.server import Refused, Server
from integration.rig.waiting import wait


def test_agents_in_one_folder_never_mix(claude, desk, phone):
    first, second = phone.session(claude.launch()), phone.session(claude.launch())
    first.deliver("alpha")
    second.deliver("beta")
    env = {name: str(value) for name, value in (desk.env | claude.env).items()}
    # An agent outside any pane, whose environment claims the first one.
    env |= {"TMUX_PANE": first.pane.id, "TMUX": f"{desk.socket},1,0"}
    subprocess.run(
        [CLAUDE, "-p", "gamma"], cwd=first.pane.cwd, env=env, input=b"", capture_output=True, check=True
    )
    first.deliver("delta")
    words = ("alpha", "beta", "gamma", "delta")
    assert [word for word in words if word in first.html()] == ["alpha", "delta"]
    assert [word for word in words if word in second.html()] == ["beta"]
    assert len(phone.sessions()) == 2


def test_follows_resume_clear_and_cd(claude, desk, phone, session):
    session.deliver("original")
    original = session.wait_status("idle")["conversation"]
    session.send("/exit")
    wait(lambda: not phone.sessions(), "the session to end")
    resumed = phone.session(claude.launch("shop", "--resume", original))
    resumed.wait(lambda now: now["conversation"] == original)
    resumed.deliver("/clear")
    resumed.deliver("hi")
    assert "original" not in resumed.html()
    claude.trust(elsewhere := desk.folder("elsewhere"))
    resumed.send(f"/cd {elsewhere}")
    moved = resumed.wait(lambda now: now["project"] == "elsewhere" or now["dialog"])
    if moved["dialog"]:
        resumed.answer(moved["dialog"], "Yes")
    resumed.deliver("moved")
    assert resumed.now()["cwd"] == str(elsewhere)
    assert ">hi<" in resumed.html()


def test_finds_a_wrapped_agent_and_not_its_child(claude, desk, phone):
    wrapper = desk.folder("bin") / "claude"
    wrapper.write_text('#!/bin/sh\nsh -c \'"$@"; true\' sh "$@"\n')
    wrapper.chmod(0o755)
    claude.api.script("spawn", [tool("Bash", command=f"{CLAUDE} -p child </dev/null")], [text("Spawned.")])
    pane = claude.launch(via=[wrapper])
    session = phone.session(pane)
    session.deliver("spawn")
    conversation = session.now()["conversation"]
    session.answer(session.dialog(), "Yes")
    session.wait(lambda now: now["last_line"] == "Spawned.")
    seen = {
        (params["session"]["id"], params["session"]["conversation"])
        for params in phone.told("session.changed")
    }
    assert seen - {(session.id, None)} == {(session.id, conversation)}


@pytest.mark.parametrize(
    "folder", ["my_app.v2/.worktrees/a b", "🛒 shop", "/".join(["long-name"] * 23)], ids=len
)
def test_finds_the_transcript_whatever_the_folder(claude, phone, folder):
    session = phone.session(claude.launch(folder))
    session.deliver("hello there")
    assert "hello there" in session.html()


def test_a_session_with_no_transcript_says_so(claude, phone, session):
    session.deliver("the neighbour's words")
    fresh = phone.session(claude.launch())
    assert "no transcript" in fresh.wait(lambda now: now["conversation"])["note"]
    assert fresh.html() == ""
    assert "Claude Code" in json.dumps(fresh.call("screen.watch"))


def test_an_agent_with_its_own_config_folder(desk, phone):
    with Claude(desk, desk.folder("work-account")) as claude:
        session = phone.session(claude.launch())
        session.deliver("hello there")
        assert "hello there" in session.html()


def test_a_status_file_left_by_another_process_binds_nothing(claude, desk, phone, session):
    shell = desk.open()
    stale = session.pane.status_file() | {"pid": shell.pid, "procStart": "1", "startedAt": 1}
    (claude.config_dir / f"sessions/{shell.pid}.json").write_text(json.dumps(stale))
    phone.session(claude.launch())
    assert shell.id not in [each["pane"] for each in phone.sessions()]


def test_follows_a_session_that_moves_to_the_background(pane, session):
    session.deliver("before")
    before = session.wait_status("idle")["conversation"]
    pane.keys("Left")
    assert session.wait_obstacle("other_view")["status"] == "unknown"
    message = session.send("after")
    pane.wait_text("enter to return")
    pane.keys("Enter")
    session.wait_message(message, "delivered")
    assert session.now()["conversation"] not in (None, before)


def test_says_when_tmux_is_missing_or_stopped_and_picks_it_up(claude, desk):
    programs = desk.folder("bin")
    with Server(desk, env={"PATH": programs}) as server, Remote(server) as phone:

        def state():
            return next(
                each["state"] for each in phone.call("sessions.list")["backends"] if each["name"] == "tmux"
            )

        assert state() == "missing"
        (programs / "tmux").symlink_to(desk.env["PATH"].split(":")[0] + "/tmux")
        wait(lambda: state() == "offline", "tmux to be found")
        phone.session(claude.launch()).deliver("hello")
        assert state() == "online"
        desk.kill_tmux()
        wait(lambda: state() == "offline" and not phone.sessions(), "tmux to be missed")


def test_a_hung_tmux_holds_up_only_its_own_sessions(claude, desk):
    with Desk() as other, Claude(other) as far:
        sockets = {"FARPANE_TMUX_SOCKETS": f"{other.socket}:{desk.socket}"}
        other.open()  # so that the two agents' panes have different ids
        with Server(desk, env=sockets) as server, Remote(server) as phone:
            stuck, well = phone.session(far.launch()), phone.session(claude.launch())
            hung = int(stuck.pane.format("#{pid}"))
            os.kill(hung, signal.SIGSTOP)
            try:
                well.deliver("still here")
                wait(lambda: "not answering" in (stuck.now()["note"] or ""), "the hang to be reported")
                with pytest.raises(Refused, match="backend_unreachable"):
                    stuck.call("session.stop")
                message = stuck.send("later")
            finally:
                os.kill(hung, signal.SIGCONT)
            stuck.wait_message(message, "delivered")
