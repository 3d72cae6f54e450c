"""A systemd user unit."""

import json
import os
import shutil
from pathlib import Path

from farpane.hosting.programs import attempt, output
from farpane.hosting.service import Service, Supervisor
from farpane.saving import save

SYSTEMCTL = ("systemctl", "--user")

_UNIT = """\
[Unit]
Description={description}
StartLimitIntervalSec=0

[Service]
ExecStart={command}
{environment}
Restart=always
RestartSec=5
StandardOutput=null
StandardError=journal
# A tmux server that this starts, and its agents, share its cgroup. They must outlive it.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
"""


class Systemd(Supervisor):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._unit = f"{service.name}.service"
        # Not XDG_CONFIG_HOME: a value set by a shell's start-up files is one that systemd never saw.
        self.file = Path.home() / ".config/systemd/user" / self._unit

    def definition(self) -> bytes:
        program, *arguments = map(_quoted, self.service.command)
        variables = (_quoted(f"{name}={value}") for name, value in self.service.environment.items())
        return os.fsencode(
            _UNIT.format(
                description=self.service.description,
                command=" ".join([program, *(each.replace("$", "$$") for each in arguments)]),
                environment="\n".join(f"Environment={each}" for each in variables),
            )
        )

    def restart(self) -> None:
        output(*SYSTEMCTL, "daemon-reload")
        output(*SYSTEMCTL, "enable", self._unit)
        output(*SYSTEMCTL, "restart", self._unit)

    def uninstall(self) -> None:
        attempt(*SYSTEMCTL, "disable", "--now", self._unit)
        save(self.file, None)
        attempt(*SYSTEMCTL, "daemon-reload")

    def running(self) -> bool:
        return attempt(*SYSTEMCTL, "is-active", self._unit).returncode == 0

    def log_command(self, lines: int, follow: bool) -> list[str]:
        return ["journalctl", f"--user-unit={self._unit}", "--no-pager", f"-n{lines}", *["-f"] * follow]

    def caveat(self) -> str | None:
        ask = ("loginctl", "show-user", str(os.getuid()), "--property=Linger")
        if shutil.which("loginctl") and attempt(*ask).stdout.strip() == "Linger=yes":
            return None
        return "It runs only while you are logged in. To start it at boot, run `loginctl enable-linger`."


def _quoted(word: str) -> str:
    """systemd reads JSON's escapes, and expands % inside quotes too."""
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")
