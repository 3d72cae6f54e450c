"""herdr 0.8.2 and later, through its socket. Farpane never runs the `herdr` command."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from farpane_backends.herdr.backend import HerdrBackend


class Herdr:
    name = "herdr"

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ

    def installed(self) -> bool:
        # It is often installed to a folder that is on the PATH of a login shell only.
        return any(map(os.path.exists, self.addresses())) or shutil.which("herdr") is not None

    def addresses(self) -> list[str]:
        if (given := self._environ.get("FARPANE_HERDR_SOCKETS")) is not None:
            sockets = [Path(path) for path in given.split(":") if path]
        else:
            home = Path(self._environ.get("HOME") or Path.home())
            folder = Path(self._environ.get("XDG_CONFIG_HOME") or home / ".config", "herdr")  # on macOS too
            sockets = [folder / "herdr.sock", *sorted(folder.glob("sessions/*/herdr.sock"))]
            if inside := self._environ.get("HERDR_SOCKET_PATH"):
                sockets.append(Path(inside))
        return list(dict.fromkeys(os.path.realpath(path) for path in sockets))

    def connect(self, address: str) -> HerdrBackend:
        return HerdrBackend(address)
