"""What the quick commands cost: `farpane ls`, and the shim in front of an agent."""

import os
import pty
import shutil
import subprocess
import time

from integration.bench.table import timed, timings
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.machine import Machine
from integration.rig.remote import Remote
from integration.rig.server import Server

REPEATS = 20


def commands():
    with Desk() as desk, Server(desk) as server, Remote(server) as phone:
        phone.session(DemoAgent(desk).launch())
        timings("farpane ls", [timed(server.cli, "ls") for _ in range(REPEATS)], 200)
    with Desk() as desk, Machine(desk) as machine:
        machine.script("claude", "echo begun")
        machine.cli("shim", "install", "--shell", "bash")
        bare = min(until_begun(machine, "command claude") for _ in range(REPEATS))
        for work, line in (
            ("opening a pane in a new tmux server", "claude"),
            ("stepping aside", "claude -p"),
        ):
            added = [until_begun(machine, line) - bare for _ in range(REPEATS)]
            timings(f"The shim adds, {work}", added, 150)


def until_begun(machine, line):
    """Seconds from starting a shell on `line` until the agent's first output is on the terminal."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [shutil.which("bash"), "--norc", "-c", f". ~/.bashrc; {line}"]
    began, shown = time.perf_counter(), b""
    with subprocess.Popen(command, env=machine.env | {"TERM": "xterm"}, start_new_session=True, **streams):
        while b"begun" not in shown:
            shown += os.read(ours, 65536)
        seconds = time.perf_counter() - began
    os.close(ours)
    os.close(theirs)
    machine.desk.kill_tmux()
    return seconds
