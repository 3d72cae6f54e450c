"""From a start to a resume, with the real agents."""

import pytest

from integration.rig import messages_api, responses_api
from integration.rig.claude import Claude
from integration.rig.codex import Codex
from integration.rig.desk import kill_family
from integration.rig.messages_api import text
from integration.rig.server import Server, result_of
from integration.rig.waiting import wait
from integration.starting.kit import (
    PROGRAMS,
    configure,
    git,
    install,
    listed,
    only_session,
    refusal,
    repository,
    sessions,
)

RIGS = {"claude": Claude, "codex": Codex}
ASKS = {"claude": messages_api.tool("Bash", command="touch a"), "codex": responses_api.shell("touch a")}


def twice_at_once(server, method, **params):
    with server.connect() as client:
        calls = [client.begin(method, **params) for _ in range(2)]
        (id,) = {result_of(call.result(60))["session"]["id"] for call in calls}
    return id


@pytest.mark.parametrize("backend", ["tmux", "herdr"])
@pytest.mark.parametrize("name", RIGS)
def test_a_session_is_started_named_closed_found_and_resumed(desk, name, backend):
    shop = repository(desk)
    place = shop / ".worktrees/fix-a;$(b)#{c}/src"
    with RIGS[name](desk, desk.home / "account") as agent:
        install(desk, name)
        configure(desk, name, agent.env | {"PATH": f"{desk.home}/bin:{agent.env.get('PATH', '/bin')}"})
        agent.trust(shop)
        agent.trust(place)
        agent.api.script("--help", [text("The zebra is here.")])
        agent.api.script("again", [text("Back again.")])
        with Server(desk) as server:
            asked = {
                "cwd": str(shop / "src"),
                "agent": name,
                "backend": backend,
                "profile": "work",
                "id": "1",
            }
            asked |= {"worktree": "fix/a;$(b)#{c}", "message": "--help"}
            id = twice_at_once(server, "session.start", **asked)
            server.call("session.rename", session=id, name="My\n<name>")
            session = only_session(server, lambda now: "zebra" in now["last_line"])
            assert (session["cwd"], session["title"], session["backend"]) == (
                str(place),
                "My <name>",
                backend,
            )
            assert git(desk, place, "branch", "--show-current") == "fix/a;$(b)#{c}\n"
            assert git(desk, shop, "status", "--porcelain") == ""

            server.kill()
            assert server.start().call("session.start", **asked)["session"]["id"] == id
            assert only_session(server, lambda now: now["conversation"])["title"] == "My <name>"
            assert [each["session"] for each in listed(server)] == [id]
            server.call("session.close", session=id)
            assert sessions(server) == []
            assert server.call("session.start", **asked)["session"]["id"] == id

            (found,) = wait(lambda: listed(server, query="zeb"), "the search to find it")
            assert found["hit"]["html"] == "The <mark>zebra</mark> is here."
            assert (found["title"], found["session"], found["elsewhere"]) == ("My <name>", None, False)
            again = {"conversation": found["id"], "backend": backend, "message": "again", "id": "once"}
            twice_at_once(server, "conversation.resume", **again)
            resumed = only_session(server, lambda now: now["last_line"] == "Back again.")
            assert resumed["project"] == shop.name
            assert (resumed["conversation"], resumed["cwd"]) == (found["id"], str(place))
            items = server.call("conversation.page", conversation=found["id"])["items"]
            assert [item["kind"] for item in items].count("user") == 2


@pytest.mark.parametrize("name", RIGS)
def test_closing_one_started_by_hand_approves_nothing_and_leaves_the_shell_usable(desk, server, phone, name):
    with RIGS[name](desk) as agent:
        agent.api.script("make", [ASKS[name]])
        pane = agent.launch(backend="tmux")
        session = phone.session(pane)
        session.deliver("make")
        session.dialog()
        assert session.now()["attach"] == f"tmux -S {desk.socket} attach -t {pane.id}"
        session.call("session.close")
        assert pane.format("#{alternate_on}") == "0"
        pane.type("echo still $((6 * 7))\n")
        pane.wait_text("still 42")
        assert list(pane.cwd.iterdir()) == []


@pytest.mark.parametrize(("name", "args"), [("claude", []), ("codex", ["--no-daemon"])])
def test_one_that_is_live_out_of_sight_is_not_resumed_until_it_ends(desk, name, args):
    with RIGS[name](desk) as agent, Server(desk, env={"FARPANE_TMUX_SOCKETS": ""}) as server:
        install(desk, name, "exit 1;")
        agent.api.script("hello", [text("Hello to you.")])
        pane = agent.launch("shop", *args, backend="tmux")
        pane.send("hello")
        (live,) = wait(lambda: listed(server), "it to be listed")
        assert (live["agent"], live["elsewhere"], live["session"]) == (name, True, None)
        assert refusal(server, "conversation.resume", conversation=live["id"]) == "conversation_live"
        kill_family(pane.pid)
        wait(lambda: not listed(server)[0]["elsewhere"], "it to have ended")
        pane.cwd.rmdir()
        assert refusal(server, "conversation.resume", conversation=live["id"]) == "bad_folder"


def test_a_config_folder_that_only_a_session_showed_stays_in_history_and_is_resumed_in(desk, server):
    with Claude(desk, desk.home / "account") as claude:
        others = [f"{name}={value}" for name, value in claude.env.items() if name != "CLAUDE_CONFIG_DIR"]
        install(desk, "claude", f"exec env {' '.join(others)} {PROGRAMS['claude']}")
        claude.api.script("hello", [text("Hello to you.")])
        claude.launch().send("hello")
        session = only_session(server, lambda now: now["last_line"] == "Hello to you.")
        server.call("session.close", session=session["id"])
        server.stop()
        (kept,) = listed(server.start())
        assert server.call("conversation.page", conversation=kept["id"])["items"]
        server.call("conversation.resume", conversation=kept["id"])
        assert only_session(server, lambda now: now["conversation"])["conversation"] == kept["id"]
