"""Every command, until it has ended or shows what it is for. `serve` is in the table of `peers`."""

import os
import pty
import shutil
import subprocess
import time

from integration.bench.table import row, timed, timings
from integration.bench.workplace import on_both_sizes
from integration.rig.desk import Desk
from integration.rig.machine import Machine
from integration.rig.server import FARPANE, Server
from integration.rig.tls_proxy import TlsProxy, free_port

REPEATS = 5
SHIM_REPEATS = 20


def commands():
    on_both_sizes(beside_a_server, 300)
    setting_up()
    shim()
    with Desk() as desk, Server(desk, command=(FARPANE, "demo")) as demo:
        demo.stop()
        row("farpane demo, until it listens", 1000 * timed(demo.start), "ms")


def beside_a_server(place):
    server, shop, other = place.server, place.shop, place.other

    def each(line, **how):
        """In `line`, {n} is the number of the repeat."""
        words = (line.format(n=n, shop=shop.id, pane=shop.pane.id).split() for n in range(REPEATS))
        name = line.format(n="", shop="SESSION", pane="ID")
        return f"farpane {name}", [timed(server.cli, *command, **how) for command in words]

    for line in (
        "--version",
        "--help",
        "ls",
        "ls --json",
        "wait {shop}",
        "tail {shop}",
        "pair",
        "token create laptop{n}",
        "devices",
        "devices rename laptop{n} tablet{n}",
        "devices revoke tablet{n}",
        "audit",
        "audit -n 10000",
        "host list",
        "inspect --pane {pane}",
    ):
        yield each(line)
    yield each("doctor", check=False)  # which finds fault with the demo agent's version
    request = b'{"jsonrpc": "2.0", "id": 1, "method": "sessions.list"}'
    relay = {"args": [FARPANE, "rpc", "--stdio"], "env": server.env, "input": request}
    yield "farpane rpc --stdio", [timed(subprocess.check_output, **relay) for _ in range(REPEATS)]
    yield "farpane attach SESSION", [until_shown([FARPANE, "attach", shop.id], server.env, b"help")]

    sent, shown, answered = [], [], []
    for _ in range(REPEATS):
        sent.append(timed(server.cli, "send", other.id, "run the tests"))
        dialog = other.answerable()["id"]
        shown.append(timed(server.cli, "answer", other.id))
        time.sleep(0.5)  # the agent is deaf at first
        answered.append(timed(server.cli, "answer", other.id, "1", "--dialog", dialog))
        other.wait_status("idle")
    yield "farpane send SESSION MESSAGE", sent
    yield "farpane answer SESSION", shown
    yield "farpane answer SESSION OPTION", answered
    yield each("start claude -C shop")


def setting_up():
    """These do not grow with use. The service manager and ssh are stand-ins, whose time is included."""
    port = free_port()
    with Desk() as desk, Machine(desk) as machine, TlsProxy(desk, machine.port) as proxy:
        machine.stand_in("systemctl", "journalctl")
        machine.script("ssh", "exit 255")
        machine.env["SSL_CERT_FILE"] = str(proxy.certificate)
        desk.folder("shop")
        for name, options in (
            ("setup", f"--url {proxy.url} --service"),
            ("service status", ""),
            ("service logs", ""),
            ("service install", ""),
            ("host add", "attic attic"),
            ("host remove", "attic"),
            ("service uninstall", ""),
            ("shim install", "--shell bash"),
            ("shim uninstall", ""),
            ("connector add", "shop"),
            ("connector list", ""),
            ("connector setup", f"--url https://localhost:{port} --port {port} --no-check"),
            ("connector status", ""),
            ("connector stop", ""),
            ("connector remove", "shop"),
        ):
            row(f"farpane {name}", 1000 * timed(machine.cli, *name.split(), *options.split()), "ms")


def shim():
    """It calls `farpane run`."""
    with Desk() as desk, Machine(desk) as machine:
        machine.script("claude", "echo begun")
        machine.cli("shim", "install", "--shell", "bash")

        def until_begun(line):
            shell = [shutil.which("bash"), "--norc", "-c", f". ~/.bashrc; {line}"]
            seconds = until_shown(shell, machine.env, b"begun")
            desk.kill_tmux()
            return seconds

        bare = min(until_begun("command claude") for _ in range(SHIM_REPEATS))
        for work, line in (
            ("opening a pane in a new tmux server", "claude"),
            ("stepping aside", "claude -p"),
        ):
            timings(f"The shim adds, {work}", [until_begun(line) - bare for _ in range(SHIM_REPEATS)], 150)


def until_shown(command, env, text):
    """Seconds from starting `command` on a terminal until `text` is on it."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    began, shown = time.perf_counter(), b""
    with subprocess.Popen(command, env=env | {"TERM": "xterm"}, start_new_session=True, **streams) as process:
        os.close(theirs)
        while text not in shown:
            shown += os.read(ours, 65536)
        seconds = time.perf_counter() - began
        process.kill()
    os.close(ours)
    return seconds
