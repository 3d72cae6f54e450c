"""A machine whose PATH has only what a test puts there, so that the real service manager is out of reach."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from integration.rig import system_stand_ins
from integration.rig.server import FARPANE
from integration.rig.tls_proxy import free_port

ROOT = Path(__file__).parents[2]


class Machine:
    def __init__(self, desk):
        self.desk, self.bin, self.port = desk, desk.folder("bin"), free_port()
        self.home = desk.root / "far 100% $pane"
        self.config = self.home / "config.toml"
        self.env = {**desk.env, **desk.sockets(), "PATH": str(self.bin), "FARPANE_HOME": str(self.home)}
        self._state = desk.home / "system.json"
        self._state.write_text("{}")
        self.home.mkdir()
        self.config.write_text(f"port = {self.port}\n")
        for name in ("tmux", "env", "tail"):
            (self.bin / name).symlink_to(shutil.which(name))

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        system_stand_ins.stop(self.state)
        system_stand_ins.stop(self.state.get("ngrok", {}))

    @property
    def state(self):
        return json.loads(self._state.read_text())

    def set(self, **facts):
        self._state.write_text(json.dumps(self.state | facts))

    def script(self, name, body):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def stand_in(self, *names):
        python = f"PYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)}"
        for name in names:
            self.script(name, f'{python} -m {system_stand_ins.__name__} {name} "$@"')

    def cli(self, *args, status=0, stdin=""):
        """Returns all that it printed."""
        command = [FARPANE, *map(str, args)]
        done = subprocess.run(
            command, env=self.env, cwd=self.desk.home, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def terminal(self, line):
        """A terminal outside any pane, as far as `line` can tell. It ends by printing `status N`."""
        variables = [f"{name}={value}" for name, value in self.env.items()]
        script = f'{line}; echo "status $?"; read -r'
        bash = shutil.which("bash")
        return self.desk.open("-i", "TERM=xterm", *variables, bash, "--norc", "-c", script, size=(110, 50))
