"""`farpane run` and the shim. The desk's pane plays a plain terminal, and a second private tmux is theirs."""

import json
import shlex
import shutil
import sys

import psutil
import pytest

from integration.rig.claude import COMPOSER
from integration.rig.desk import Desk
from integration.rig.server import FARPANE, Server
from integration.rig.waiting import wait

REPORT = """
import json, os, signal, sys
json.dump([sys.argv[1:], dict(os.environ), os.getcwd()], open(os.environ["HOME"] + "/report", "w"))
print("in a pane" if "TMUX" in os.environ else "bare", flush=True)
if "--hold" in sys.argv:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCONT, lambda *_: print("continued", flush=True))
    print("holding", flush=True)
    input()
sys.exit(7)
"""


@pytest.fixture
def inner(machine, desk):
    """The server that `farpane run` makes for itself."""
    del machine.env["FARPANE_TMUX_SOCKETS"]
    for name in ("claude", "codex"):
        machine.script(name, f'exec {shlex.join([sys.executable, "-c", REPORT])} "$@"')
    inner = Desk(desk.root)
    inner.socket = desk.root / f"tmp/tmux-{psutil.Process().uids().real}/farpane"
    yield inner
    inner.kill_tmux()


def ended(terminal):
    terminal.wait_text("status ")
    return terminal.screen().split()


def test_arguments_environment_and_status_pass_through(machine, desk, inner):
    first = machine.terminal(f"ONLY_FIRST=dummy-$((6*7)) {FARPANE} run claude --hold")
    first.wait_text("holding")
    server = psutil.Process(int(inner.tmux("display-message", "-p", "#{pid}")))
    assert "dummy-42" not in str([server.environ(), *(each.cmdline() for each in server.children(True))])

    words = ["--model", "a b;", ";", "#{pane_id}", "$(echo x)", "", "--", "--help"]
    folder = desk.folder("a b;#{pane_id}")
    line = f"cd {shlex.quote(str(folder))}; OWN='é \"x\"' {FARPANE} run claude {shlex.join(words)}"
    assert ended(machine.terminal(line)) == ["in", "a", "pane", "status", "7"]
    arguments, environment, cwd = json.loads((desk.home / "report").read_text())
    assert (arguments, environment["OWN"], cwd) == (words, 'é "x"', str(folder))
    assert "ONLY_FIRST" not in environment

    first.keys("C-z")
    first.wait_text("continued")
    first.keys("C-c")
    assert ended(first)[-1] == "130"


def test_the_shim_steps_aside_where_a_pane_would_be_wrong(machine, desk, inner):
    machine.cli("shim", "install")
    calls = [
        "claude",
        "codex -p work",
        "claude -p hi",
        "codex exec hi",
        "FARPANE_DISABLE=1 claude",
        "HERDR_PANE_ID=1 claude",
        "claude </dev/null",
    ]
    shown = ended(machine.terminal(f". ~/.bashrc; {'; '.join(calls)}"))
    assert shown == [*["in", "a", "pane"] * 2, *["bare"] * 5, "status", "7"]

    (machine.bin / "tmux").unlink()
    shown = ended(machine.terminal(". ~/.bashrc; claude"))
    assert "tmux is not installed" in " ".join(shown)
    assert shown[-3:] == ["bare", "status", "7"]
    (machine.bin / "codex").unlink()
    assert "command not found" in machine.cli("run", "codex", status=127)


def test_the_shim_leaves_a_function_of_the_user_s_own(machine, desk, inner):
    (desk.home / ".bashrc").write_text("claude() { echo mine; }\n")
    machine.cli("shim", "install")
    assert ended(machine.terminal(". ~/.bashrc; claude"))[0] == "mine"


def test_the_agent_outlives_its_terminal_and_can_be_attached_again(machine, desk, inner):
    machine.script("claude", f"exec {shlex.quote(sys.executable)} -m farpane.demo.agent")
    machine.env["CLAUDE_CONFIG_DIR"] = str(desk.home / ".claude")
    desk.open(shutil.which("cat"))
    terminal = machine.terminal(f"{FARPANE} run claude")
    terminal.wait_text(COMPOSER)
    terminal.close()
    with Server(desk, {"FARPANE_HOME": machine.home, "FARPANE_TMUX_SOCKETS": inner.socket}) as server:
        wait(lambda: server.call("sessions.list")["sessions"], "the session")
        assert machine.cli("send", "home", "hello there", "--wait") == "delivered\n"
        machine.terminal(f"{FARPANE} attach").wait_text("hello there")
