"""Agents that Farpane starts."""

import shlex

import pytest

from integration.rig.claude import CLAUDE, ClaudePane
from integration.rig.desk import Pane
from integration.rig.messages_api import text, tool
from integration.rig.remote import Remote
from integration.rig.server import Refused, Server
from integration.rig.waiting import wait


def install(claude, before=""):
    """Make `claude` a command of the user's login shell, and of no other."""
    program = claude.desk.folder("bin") / "claude"
    program.write_text(f'#!/bin/sh\n{before}\nexec {CLAUDE} --permission-mode manual "$@"\n')
    program.chmod(0o755)
    exports = "".join(f"export {name}={shlex.quote(str(value))}\n" for name, value in claude.env.items())
    (claude.desk.home / ".profile").write_text(f"{exports}PATH=$HOME/bin:$PATH\n")


def start(phone, claude, cwd, **params):
    started = phone.call("session.start", cwd=str(cwd), agent="claude", **params)["session"]
    shell = Pane(claude.desk, started["pane"], None)
    shell.pid = int(shell.format("#{pid}"))  # the agent is the pane's own process, so look below the server
    return phone.session(ClaudePane(claude, shell, cwd))


def test_the_first_message_waits_for_a_late_trust_dialog_and_goes_once(claude, desk, phone):
    install(claude, before="sleep 1")
    folder = desk.folder("a b;$(echo x)#{pane_id};")
    session = start(phone, claude, folder, message="--help")
    assert session.now()["cwd"] == str(folder)
    dialog = session.dialog(lambda now: now["kind"] == "trust")
    session.wait_message("first", "queued", note="dialog")
    session.answer(dialog, "Yes, I trust")
    session.wait_message("first", "delivered")
    assert session.pane.prompts() == ["--help"]


def test_what_cannot_be_started_is_named(desk, phone):
    (desk.home / "out").symlink_to(desk.root)
    (desk.home / ".profile").write_text("PATH=/nowhere\n")
    for cwd, agent, reason in [
        ("~/missing", "claude", "bad_folder"),
        ("shop", "claude", "bad_folder"),
        ("~/a\0b", "claude", "bad_folder"),
        ("~/out", "claude", "outside_roots"),
        ("~", "other", "unknown_agent"),
        ("~", "claude", "agent_missing"),
    ]:
        with pytest.raises(Refused, match=reason):
            phone.call("session.start", cwd=cwd, agent=agent)


def test_an_unanswered_permission_is_rejected_only_where_farpane_started_the_agent(claude, desk):
    install(claude)
    (desk.root / "farpane").mkdir()
    (desk.root / "farpane/config.toml").write_text("reject_unanswered_after = 0.5")
    claude.api.script("make", [tool("Bash", command="touch a")], [text("Made.")])
    with Server(desk) as server, Remote(server) as phone:
        by_hand = phone.session(claude.launch())
        by_hand.deliver("make")
        waiting = by_hand.dialog()
        started = start(phone, claude, by_hand.pane.cwd, message="make")
        started.wait(lambda now: now["conversation"] and "declined" in started.html())
        assert by_hand.dialog()["id"] == waiting["id"]

        def rejections():
            entries = phone.call("audit.list")["entries"]
            return [each for each in entries if (each["device"], each["outcome"]) == ("Farpane", "ok")]

        assert [(each["action"], each["session"]) for each in wait(rejections)] == [
            ("dialog.expire", started.id)
        ]
    assert not (by_hand.pane.cwd / "a").exists()
