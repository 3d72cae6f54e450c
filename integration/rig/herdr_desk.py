"""A desk whose panes are in herdr: the real one that HERDR_BIN names, or else the stand-in.

with HerdrDesk() as desk, Claude(desk) as claude, Server(desk) as server:
    in_herdr, in_tmux = claude.launch(), claude.launch(backend="tmux")
"""

import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from integration.rig.desk import Desk, kill_family
from integration.rig.herdr_client import call
from integration.rig.waiting import wait

HERDR_BIN = os.environ.get("HERDR_BIN") or None
_CONFIG = """\
onboarding = false
[update]
version_check = false
manifest_check = false
[server]
# Panes of 80 by 40, beside the sidebar and under the tabs.
headless_cols = 106
headless_rows = 41
[ui]
pane_scrollbars = false
"""
_SEQUENCES = {"PageUp": "\x1b[5~", "PageDown": "\x1b[6~", "Home": "\x1b[H", "End": "\x1b[F"}
_NAMES = {"BSpace": "backspace", "BTab": "shift+tab"}


class HerdrDesk(Desk):
    backend = "herdr"

    def __init__(self, program=HERDR_BIN):
        super().__init__()
        self.program = program and str(Path(program).resolve())
        self.config = self.folder(".config/herdr")
        (self.config / "config.toml").write_text(_CONFIG)
        self.herdr_socket = self.config / "herdr.sock"
        self.process = None
        self._herdr_env = {
            "HERDR_SOCKET_PATH": str(self.herdr_socket),
            "HERDR_CONFIG_PATH": str(self.config / "config.toml"),
        }
        self._viewers = {}
        self._log = self.root / "herdr.log"

    def __enter__(self):
        try:
            self.start_herdr()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exc):
        self.kill_herdr()
        super().__exit__(*exc)

    def sockets(self):
        return super().sockets() | {"FARPANE_HERDR_SOCKETS": str(self.herdr_socket)}

    def start_herdr(self):
        stand_in = [sys.executable, "-m", "integration.rig.herdr_stand_in"]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [self.program, "server"] if self.program else stand_in,
                env=self.env | self._herdr_env,
                cwd=self.home if self.program else Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

        def listening():
            assert self.process.poll() is None, f"herdr exited:\n{self._log.read_text()}"
            try:
                return self.herdr("pane.list")
            except OSError:
                return None

        wait(listening, "herdr to start", explain=self._log.read_text)

    def kill_herdr(self):
        """End it and everything in its panes, and forget them, so that a restart reuses their ids."""
        for process in [*self._viewers.values(), self.process]:
            if process and process.poll() is None:
                kill_family(process.pid)
                process.communicate()
        self._viewers = {}
        for saved in self.home.glob(".config/herdr*/session*.json"):
            saved.unlink()

    def herdr(self, method, /, **params):
        return call(self.herdr_socket, method, params)

    def info(self, pane):
        """herdr's record of the pane with this id."""
        return self.herdr("pane.get", pane_id=pane)["pane"]

    def wait_agent(self, pane, status):
        wait(
            lambda: self.info(pane)["agent_status"] == status,
            f"herdr to say {status}",
            explain=lambda: self.info(pane),
        )

    def open(self, *command, backend="herdr", **pane):
        if backend == "tmux":
            return Desk(self.root).open(*command, **pane)
        return super().open(*command, **pane)

    def move(self, pane):
        """Move a Pane to a new workspace, which changes its id."""
        moved = self.herdr("pane.move", pane_id=pane.id, destination={"type": "new_workspace"})
        pane.id = moved["move_result"]["pane"]["pane_id"]

    def scroll_up(self, pane, lines):
        self._view(pane, type="terminal.scroll", direction="up", lines=lines)
        wait(lambda: self.info(pane)["scroll"]["offset_from_bottom"], "the pane to scroll")

    def spawn(self, script, size):
        # The command waits for a line, so that it starts in a terminal of the right size.
        command = [
            "/bin/sh",
            "-c",
            f"stty -echo; echo held; read _; stty echo; printf '\\033[H\\033[J'; {script}",
        ]
        tab = self.herdr("workspace.create", cwd=str(self.home))["tab"]["tab_id"]
        layout = self.herdr("layout.apply", tab_id=tab, root={"type": "pane", "command": command})["layout"]
        pane = layout["focused_pane_id"]
        pid = self._pid(pane)
        wait(lambda: "held" in self.screen(pane, False), "the pane to open")
        if self._size(pane) != tuple(size):
            self.resize(pane, *size)
        self.type(pane, "\n")
        return pane, pid

    def screen(self, pane, ansi):
        # Never as text, from which herdr trims no-break spaces.
        read = self.herdr("pane.read", pane_id=pane, source="visible", format="ansi")
        styled = read["read"]["text"].replace("\r\n", "\n") + "\n"
        return styled if ansi else re.sub(r" +\n", "\n", re.sub(r"\x1b\[[0-9;:]*m", "", styled))

    def format(self, pane, template):
        """The few of tmux's variables that mean something here."""
        width, height = self._size(pane)
        known = {
            "pid": self.process.pid,
            "pane_pid": self._pid(pane),
            "pane_width": width,
            "pane_height": height,
        }
        return re.sub(r"#\{(\w+)\}", lambda name: str(known[name[1]]), template)

    def resize(self, pane, width, height):
        self._view(pane, type="terminal.resize", cols=width, rows=height)
        wait(lambda: self._size(pane) == (width, height), "the pane to be resized")

    def close(self, pane):
        self.herdr("pane.close", pane_id=pane)

    def keys(self, pane, names):
        for name in names:
            if name in _SEQUENCES:
                self.type(pane, _SEQUENCES[name])
            else:
                self.herdr(
                    "pane.send_keys", pane_id=pane, keys=[_NAMES.get(name, name.replace("C-", "ctrl+"))]
                )

    def type(self, pane, literal):
        self.herdr("pane.send_text", pane_id=pane, text=literal)

    def paste(self, pane, text):
        self.herdr("pane.send_input", pane_id=pane, text=text.replace("\n", "\r"))

    def _pid(self, pane):
        return self.herdr("pane.process_info", pane_id=pane)["process_info"]["shell_pid"]

    def _size(self, pane):
        listed = subprocess.run(
            ["ps", "-o", "tty=", "-p", str(self._pid(pane))], capture_output=True, text=True
        )
        device = os.open(f"/dev/{listed.stdout.strip()}", os.O_RDONLY | os.O_NOCTTY)
        try:
            return tuple(os.get_terminal_size(device))
        finally:
            os.close(device)

    def _view(self, pane, **command):
        """Do what only someone looking at the pane can. The socket has no method for it."""
        if not self.program:
            self.herdr(command.pop("type"), pane_id=pane, **command)
            return
        terminal = self.info(pane)["terminal_id"]
        if terminal not in self._viewers:
            width, height = map(str, self._size(pane))
            self._viewers[terminal] = subprocess.Popen(
                [self.program, "terminal", "session", "control", terminal, "--cols", width, "--rows", height],
                env=self.env | self._herdr_env,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
            )
        self._viewers[terminal].stdin.write(json.dumps(command).encode() + b"\n")


# Each herdr that can be had here, for tests to be parametrised over.
HERDRS = {"stand-in": partial(HerdrDesk, None)} | ({"herdr": HerdrDesk} if HERDR_BIN else {})
