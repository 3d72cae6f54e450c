"""The developer's desk: a scratch HOME, a clean environment and a private tmux server."""

import contextlib
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil

from integration.rig.waiting import wait

TMUX = shutil.which("tmux")


def kill_family(pid):
    parent = psutil.Process(pid)
    for process in [parent, *parent.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


class Desk:
    backend = "tmux"

    def __init__(self, root=None):
        # Under /tmp because a Unix socket's path is limited to about 100 bytes.
        self.root = root or Path(tempfile.mkdtemp(prefix="fp-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        scratch = self.root / "tmp"
        self.home.mkdir(exist_ok=True)
        scratch.mkdir(mode=0o700, exist_ok=True)
        self.socket = self.root / "tmux.sock"
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{Path(TMUX).parent}:/usr/local/bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": str(scratch),
            "TMUX_TMPDIR": str(scratch),
            "XDG_RUNTIME_DIR": str(scratch),
        }

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.kill_tmux()
        shutil.rmtree(self.root, ignore_errors=True)

    def sockets(self):
        """The variables that show Farpane this desk's servers and no others."""
        return {"FARPANE_TMUX_SOCKETS": str(self.socket), "FARPANE_HERDR_SOCKETS": ""}

    def kill_tmux(self):
        """End the private server and everything in its panes."""
        if pid := self.tmux("display-message", "-p", "#{pid}", check=False).strip():
            kill_family(int(pid))
            wait(lambda: not self.tmux("display-message", "-p", "#{pid}", check=False), "tmux to end")

    def tmux(self, *args, stdin=None, check=True):
        command = [TMUX, "-u", "-f", "/dev/null", "-S", self.socket, *map(str, args)]
        data = None if stdin is None else stdin.encode()
        done = subprocess.run(command, env=self.env, input=data, capture_output=True, check=check)
        return done.stdout.decode()

    def folder(self, name):
        path = self.home / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def open(self, *command, cwd=None, size=(80, 40), env=None):
        """Open a pane that runs `command`; by default, a shell."""
        words = ["env", *(f"{name}={value}" for name, value in (env or {}).items())]
        words += map(str, command or ["bash", "--norc"])
        script = f"cd {shlex.quote(str(cwd or self.home))} && exec {shlex.join(words)}"
        return Pane(self, *self.spawn(script, size))

    # What a Pane needs of its multiplexer. Keys have tmux's names on every desk.

    def spawn(self, script, size):
        facts = "#{pane_id} #{pane_pid} #{pane_width} #{pane_height}"
        shown = self.tmux("new-session", "-d", "-P", "-F", facts, "-x", size[0], "-y", size[1], script)
        pane, pid, *given = shown.split()
        if given != [*map(str, size)]:  # tmux 3.2a ignores the size of a detached session
            self.resize(pane, *size)
        return pane, int(pid)

    def screen(self, pane, ansi):
        return self.tmux("capture-pane", "-p", *["-e"] * ansi, "-t", pane)

    def format(self, pane, template):
        return self.tmux("display-message", "-p", "-t", pane, template).rstrip("\n")

    def resize(self, pane, width, height):
        self.tmux("resize-window", "-t", pane, "-x", width, "-y", height)

    def close(self, pane):
        self.tmux("kill-pane", "-t", pane)

    def keys(self, pane, names):
        self.tmux("send-keys", "-t", pane, *names)

    def type(self, pane, literal):
        self.tmux("send-keys", "-t", pane, "-l", "--", literal)

    def paste(self, pane, text):
        name = "desk" + pane[1:]
        load = ["load-buffer", "-b", name, "-"]
        self.tmux(*load, ";", "paste-buffer", "-p", "-d", "-b", name, "-t", pane, stdin=text)


class Pane:
    """A pane, as the person at the desk uses it."""

    def __init__(self, desk, pane, pid):
        self.desk, self.id, self.pid = desk, pane, pid

    def screen(self, ansi=False):
        return self.desk.screen(self.id, ansi)

    def format(self, template):
        return self.desk.format(self.id, template)

    def resize(self, width, height=40):
        self.desk.resize(self.id, width, height)

    def close(self):
        self.desk.close(self.id)

    def keys(self, *names):
        self.desk.keys(self.id, names)

    def type(self, literal):
        self.desk.type(self.id, literal)

    def paste(self, text):
        self.desk.paste(self.id, text)

    def send(self, text):
        self.paste(text)
        self.keys("Enter")

    def wait(self, check, what):
        return wait(check, what, explain=self.screen)

    def wait_text(self, text):
        self.wait(lambda: text in self.screen(), repr(text))

    def wait_gone(self, text):
        self.wait(lambda: text not in self.screen(), f"{text!r} to go")
