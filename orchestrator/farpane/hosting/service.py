"""What to keep running, and the seam to whatever does it."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from farpane.locations import state_folder
from farpane.saving import contents, save

# A service gets next to no environment. These say where things are; none is a secret.
_CARRIED = (
    *("PATH", "SHELL", "LANG", "LC_ALL", "LC_CTYPE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "TMUX_TMPDIR"),
    *("FARPANE_TMUX_SOCKETS", "FARPANE_HERDR_SOCKETS", "CLAUDE_CONFIG_DIR", "CODEX_HOME"),
)


class Service(NamedTuple):
    """Its standard output is discarded, since a pairing code is printed there. Its errors are the log."""

    name: str
    description: str
    command: Sequence[str]
    environment: Mapping[str, str]


def farpane_service(name: str, description: str, *arguments: str) -> Service:
    """`farpane ARGUMENTS`, finding what it would find from this shell."""
    environment = {each: os.environ[each] for each in _CARRIED if each in os.environ}
    if os.environ.get("FARPANE_HOME"):
        environment["FARPANE_HOME"] = str(state_folder())
    return Service(name, description, [sys.executable, "-P", "-m", "farpane", *arguments], environment)


class Supervisor(ABC):
    """One service under the system's service manager."""

    file: Path  # its definition

    def __init__(self, service: Service) -> None:
        self.service = service

    def installed(self) -> bool:
        return self.file.exists()

    def install(self) -> None:
        """Start it now and at each login, or restart it. A failure leaves the earlier definition."""
        earlier = contents(self.file)
        save(self.file, self.definition())
        try:
            self.restart()
        except BaseException:
            if earlier is None:
                self.uninstall()
            else:
                save(self.file, earlier)
            raise

    @abstractmethod
    def definition(self) -> bytes: ...

    @abstractmethod
    def restart(self) -> None:
        """Read `file` afresh and run what it says. What the service has started keeps running."""

    @abstractmethod
    def uninstall(self) -> None: ...

    @abstractmethod
    def running(self) -> bool: ...

    @abstractmethod
    def log_command(self, lines: int, follow: bool) -> list[str]: ...

    @abstractmethod
    def caveat(self) -> str | None:
        """When it will not be running, with the fix if there is one."""
