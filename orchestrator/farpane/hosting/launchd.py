"""A launchd user agent."""

import os
import plistlib
import time
from pathlib import Path

from farpane.hosting.programs import PATIENCE, attempt, output
from farpane.hosting.service import Service, Supervisor
from farpane.saving import save


class Launchd(Supervisor):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._label = f"local.{service.name}"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self._label}"
        self._log = Path.home() / "Library/Logs" / f"{service.name}.log"
        self.file = Path.home() / "Library/LaunchAgents" / f"{self._label}.plist"

    def definition(self) -> bytes:
        return plistlib.dumps(
            {
                "Label": self._label,
                "ProgramArguments": list(self.service.command),
                "EnvironmentVariables": dict(self.service.environment),
                "WorkingDirectory": str(Path.home()),
                "RunAtLoad": True,
                "KeepAlive": True,
                "AbandonProcessGroup": True,
                # The default throttles CPU and disk, for the agents that it starts too.
                "ProcessType": "Interactive",
                "StandardErrorPath": str(self._log),
            }
        )

    def restart(self) -> None:
        self._unload()
        if not self._log.exists():
            save(self._log, b"")
        attempt("launchctl", "enable", self._target)  # a job that was ever disabled stays so, plist or not
        fix = "Log in at the Mac itself, then try again."
        output("launchctl", "bootstrap", self._domain, str(self.file), fix=fix)

    def uninstall(self) -> None:
        self._unload()
        save(self.file, None)
        save(self._log, None)

    def running(self) -> bool:
        return "state = running" in attempt("launchctl", "print", self._target).stdout

    def log_command(self, lines: int, follow: bool) -> list[str]:
        return ["tail", f"-n{lines}", *["-F"] * follow, str(self._log)]

    def caveat(self) -> str | None:
        return None

    def _unload(self) -> None:
        attempt("launchctl", "bootout", self._target)
        # bootout returns before the job has gone, and bootstrap fails until it has.
        deadline = time.monotonic() + PATIENCE
        while attempt("launchctl", "print", self._target).returncode == 0 and time.monotonic() < deadline:
            time.sleep(0.1)
