"""A project's folder, and the paths that stay inside it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal


class Project:
    """`query` names it in a /media address."""

    def __init__(self, cwd: str, query: dict[str, str]) -> None:
        if not Path(cwd).is_absolute():
            raise Refusal("missing_folder", "Farpane cannot tell which folder this is in.")
        if not os.path.isdir(cwd):  # noqa: PTH112 (it never raises)
            raise Refusal("missing_folder", f"The folder {cwd} no longer exists.")
        self.root, self.query = Path(os.path.realpath(cwd)), query

    def resolve(self, path: str) -> Path:
        """Where `path` leads, symlinks followed. It may be absolute, as agents often write it."""
        if "\0" in path:
            raise Refusal("not_found", "A path cannot hold a null character.")
        real = Path(os.path.realpath(self.root / path))
        if not real.is_relative_to(self.root):
            raise Refusal("outside_project", f"{path} leads outside the project.")
        if self._is_private(real):
            raise Refusal("outside_project", f"{path} is Farpane's own, and is not shown.")
        return real

    def open(self, path: str) -> BinaryIO:
        """A regular file. Opening does not wait, as it would for a pipe."""
        with reading(path):
            descriptor = os.open(self.resolve(path), os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise Refusal("not_found", f"{path or 'That'} is not a file.")
        return os.fdopen(descriptor, "rb")

    def _is_private(self, real: Path) -> bool:
        """The config holds profiles' secrets, and a session in the home folder would reach it."""
        path, root, state, config = map(_comparable, (real, self.root, state_folder(), config_file()))
        return path == config or (path.is_relative_to(state) and not root.is_relative_to(state))


def _comparable(path: Path) -> Path:
    """macOS finds a file by its name in any case."""
    return Path(os.path.realpath(path).casefold())


@contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Refusal("not_found", f"There is no {path} in this project.") from None
    except OSError as error:
        raise Refusal("not_found", f"{path or 'The project'} cannot be read: {error.strerror}.") from error


def as_text(name: str | bytes) -> str:
    """A file's name, which need not be UTF-8, made fit for JSON."""
    return os.fsencode(name).decode(errors="replace")
