"""The stand-in herdr's terminals: real processes, with a tmux server of its own as the emulator."""

import contextlib
import itertools
import os
import re
import secrets
import subprocess
import time
from pathlib import Path

import psutil

from integration.rig.desk import TMUX, kill_family
from integration.rig.herdr_client import HerdrError
from integration.rig.waiting import wait

_KINDS = {"claude", "codex", "gemini", "opencode", "pi", "amp"}
_BLOCKED = re.compile(
    r"(?i)do you want to|enter to (confirm|select).*esc to cancel|allow execution|action required"
)
_WORKING = re.compile(r"^[⠀-⣿◐-◓] |esc to interrupt|\(esc to cancel")
# As in herdr, there is no name for home, end, pageup, pagedown or delete.
_KEYS = {
    "enter": "\r", "esc": "\x1b", "escape": "\x1b", "tab": "\t", "shift+tab": "\x1b[Z", "space": " ",
    "backspace": "\x7f", "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "c-c": "\x03",
}  # fmt: skip


def encode_key(name):
    if name.lower() in _KEYS:
        return _KEYS[name.lower()]
    if len(name.strip()) == 1:
        return name
    if re.fullmatch(r"ctrl\+[a-z]", name):
        return chr(ord(name[-1]) & 0x1F)
    raise HerdrError("invalid_key", f"unsupported key {name}")


class Emulator:
    def __init__(self, folder):
        self._command = [TMUX, "-u", "-f", "/dev/null", "-S", str(folder / f"emulator-{os.getpid()}")]
        subprocess.Popen([*self._command, "-D"])  # a child of ours, so that it ends with our family
        wait(Path(self._command[-1]).exists, "the emulator")
        # From 3.7, tmux escapes the control characters in a paste unless it is given -S.
        self.verbatim = "S" * ("S" in self("list-commands", "paste-buffer"))

    def __call__(self, *words, stdin=""):
        done = subprocess.run([*self._command, *map(str, words)], input=stdin.encode(), capture_output=True)
        return done.stdout.decode(errors="replace")

    def titles(self):
        return dict(line.split(" ", 1) for line in self("list-panes", "-aF", "#D #T").splitlines())


class Terminal:
    _counter = itertools.count(1)

    def __init__(self, emulator, pane_id, command, cwd):
        self.id = f"term_{time.time_ns() // 1000:x}{next(self._counter):x}"
        self.pane_id, self.former_ids = pane_id, []
        self.agent = self.session = None
        self.status, self.title = "unknown", ""
        self.rows, self.offset = 40, 0
        self._tmux = emulator
        cwd = cwd if cwd and Path(cwd).is_dir() else Path.home()  # silently, as herdr does
        env = ["env", "-u", "TMUX", "-u", "TMUX_PANE", "-u", "TERM_PROGRAM", "TERM=xterm-256color"]
        words = [
            "/bin/sh",
            "-c",
            'cd "$0" && exec "$@"',
            str(cwd),
            *env,
            f"HERDR_PANE_ID={pane_id}",
            *command,
        ]
        escaped = [word[:-1] + "\\;" if word.endswith(";") else word for word in words]
        opened = emulator("new-session", "-dP", "-x", 80, "-y", 40, "-F", "#D #{pane_pid}", "--", *escaped)
        self.target, pid = opened.split()
        self.pid = int(pid)

    def alive(self):
        try:
            return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def kill(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            kill_family(self.pid)

    def resize(self, columns, rows):
        self._tmux("resize-window", "-t", self.target, "-x", columns, "-y", rows)
        self.rows = rows

    def read(self, rows, ansi, offset=0):
        """The `rows` rows that end `offset` above the bottom, without the blank ones at the end."""
        last = self.rows - 1 - offset
        span = "-S", last - rows + 1, "-E", last
        text = self._tmux("capture-pane", "-p", *["-e"] * ansi, "-t", self.target, *span).rstrip("\n")
        return text.replace("\n", "\r\n") if ansi else re.sub(r"[ \xa0]+\n", "\n", text + "\n")

    def send(self, text, paste=False):
        """A paste is bracketed if the program asked for that. Nothing in it is escaped."""
        if text:
            name = secrets.token_hex(4)
            flags = ("-rdp" if paste else "-rd") + self._tmux.verbatim
            load = "load-buffer", "-b", name, "-"
            self._tmux(*load, ";", "paste-buffer", flags, "-b", name, "-t", self.target, stdin=text)

    def foreground(self):
        """The foreground job's group, and its members."""
        listed = subprocess.run(["ps", "-o", "tpgid=", "-p", str(self.pid)], capture_output=True)
        group, members = int(listed.stdout or 0), []
        with contextlib.suppress(psutil.Error, OSError):
            shell = psutil.Process(self.pid)
            for process in [shell, *shell.children(recursive=True)]:
                with contextlib.suppress(psutil.Error, OSError):
                    if os.getpgid(process.pid) == group:
                        members.append(
                            {"pid": process.pid, "name": process.name(), "argv": process.cmdline()}
                        )
        return group, members

    def detect(self):
        """The agent and its status. Like herdr, this calls whatever it has no rule for idle."""
        names = [Path(word).stem for member in self.foreground()[1] for word in member["argv"][:2]]
        if (agent := next((name for name in names if name in _KINDS), None)) is None:
            return None, "unknown"
        seen = f"{self.title}\n{self.read(self.rows, ansi=False)}"
        return agent, "blocked" if _BLOCKED.search(seen) else "working" if _WORKING.search(seen) else "idle"
