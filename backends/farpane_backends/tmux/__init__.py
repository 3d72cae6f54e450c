"""tmux 3.2 and later. Each call is a short-lived client, so nothing of ours stays in the user's server."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from farpane_backends.tmux.backend import TmuxBackend


class Tmux:
    name = "tmux"

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ

    def installed(self) -> bool:
        return shutil.which("tmux") is not None

    def addresses(self) -> list[str]:
        if (given := self._environ.get("FARPANE_TMUX_SOCKETS")) is not None:
            sockets = [Path(path) for path in given.split(":") if path]
        else:
            folder = Path(self._environ.get("TMUX_TMPDIR") or "/tmp", f"tmux-{os.getuid()}")
            sockets = [folder / "default", *sorted(folder.glob("*"))]
            if inside := self._environ.get("TMUX"):
                sockets.append(Path(inside.rsplit(",", 2)[0]))
        return list(dict.fromkeys(os.path.realpath(path) for path in sockets))

    def connect(self, address: str) -> TmuxBackend:
        return TmuxBackend(address)
