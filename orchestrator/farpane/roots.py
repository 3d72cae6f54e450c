"""Project folders: what they are called, and the `allowed_roots` that bound starting and browsing."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath

from farpane.refusal import Refusal

WORKTREES = ".worktrees"  # in a repository


def real_roots(roots: Sequence[str]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(Path(root).expanduser())) for root in roots))


def within_roots(path: str | Path, roots: Sequence[str]) -> Path:
    """`path` with `~` and symlinks resolved, or a Refusal. It need not exist."""
    try:
        if not (whole := Path(path).expanduser()).is_absolute():
            raise Refusal("bad_folder", "Give the folder as a whole path, from / or ~.")
        real = whole.resolve()
    except (ValueError, RuntimeError, OSError):
        raise Refusal("bad_folder", "That is not a folder's name.") from None
    if not any(map(real.is_relative_to, real_roots(roots))):
        raise Refusal("outside_roots", f"{path} is outside the folders in the allowed_roots setting.")
    return real


def allowed_folder(path: str | Path, roots: Sequence[str]) -> Path:
    """As `within_roots`, for a folder that is there and can be entered."""
    folder = within_roots(path, roots)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise Refusal("bad_folder", f"There is no folder {path}.")
    if not os.access(folder, os.X_OK):
        raise Refusal("bad_folder", f"You have no permission to enter {path}.")
    return folder


def project_name(cwd: str) -> str:
    """A worktree of ours goes by its repository's name, since its own names the work."""
    return PurePath(cwd.partition(f"/{WORKTREES}/")[0]).name or cwd
