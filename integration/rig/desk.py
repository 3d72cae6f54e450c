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


class Desk:
    def __init__(self):
        # Under /tmp because a Unix socket's path is limited to about 100 bytes.
        self.root = Path(tempfile.mkdtemp(prefix="fp-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        scratch = self.root / "tmp"
        self.home.mkdir()
        scratch.mkdir(mode=0o700)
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

    def kill_tmux(self):
        """End the private server and everything in its panes."""
        if pid := self.tmux("display-message", "-p", "#{pid}", check=False).strip():
            server = psutil.Process(int(pid))
            for process in [*server.children(recursive=True), server]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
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
        shown = self.tmux(
            "new-session", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "-x", size[0], "-y", size[1], script
        )
        pane, pid = shown.split()
        return Pane(self, pane, int(pid))


class Pane:
    """A pane, as the person at the desk uses it."""

    def __init__(self, desk, pane, pid):
        self.desk, self.id, self.pid = desk, pane, pid

    def screen(self, ansi=False):
        return self.desk.tmux("capture-pane", "-p", *["-e"] * ansi, "-t", self.id)

    def format(self, template):
        return self.desk.tmux("display-message", "-p", "-t", self.id, template).rstrip("\n")

    def resize(self, width, height=40):
        self.desk.tmux("resize-window", "-t", self.id, "-x", width, "-y", height)

    def close(self):
        self.desk.tmux("kill-pane", "-t", self.id)

    def keys(self, *names):
        self.desk.tmux("send-keys", "-t", self.id, *names)

    def type(self, literal):
        self.desk.tmux("send-keys", "-t", self.id, "-l", "--", literal)

    def paste(self, text):
        name = "desk" + self.id[1:]
        load = ["load-buffer", "-b", name, "-"]
        self.desk.tmux(*load, ";", "paste-buffer", "-p", "-d", "-b", name, "-t", self.id, stdin=text)

    def send(self, text):
        self.paste(text)
        self.keys("Enter")

    def wait(self, check, what):
        return wait(check, what, explain=self.screen)

    def wait_text(self, text):
        self.wait(lambda: text in self.screen(), repr(text))

    def wait_gone(self, text):
        self.wait(lambda: text not in self.screen(), f"{text!r} to go")
