"""The files that git's settings name, and the settings that a command keeps."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from farpane.projects.git import PATIENCE, outside_environment
from farpane.refusal import Refusal

CARRIED = ("user.name", "user.email", "core.autocrlf", "core.eol", "core.excludesfile")

_INCLUDE = re.compile(r"include(if\..*)?\.path", re.DOTALL)
_COMMAND = re.compile(
    r"(alias|pager)\..*|.*\.(fsmonitor|clean|smudge|process|textconv|driver|external|editor|pager|helper"
    r"|askpass|program|difffilter|\w*command|\w*cmd)",
    re.DOTALL,
)
_WORD = re.compile(r"""[^\s"'!;&|()<>=]+""")


class Setting(NamedTuple):
    file: Path
    key: str
    value: str


def settings(folder: Path) -> list[Setting]:
    """All that apply in `folder`, then those that could come to.

    An include's condition may hold later, and a repository that a command has broken can be mended.
    """
    found = _listed(folder)
    read = {os.path.realpath(setting.file) for setting in found}
    files = [folder / ".git/config", folder / ".git/config.worktree", *filter(None, map(_included, found))]
    while files:
        file = files.pop()
        if os.path.realpath(file) not in read and os.path.isfile(file):  # noqa: PTH113 (it never raises)
            read.add(os.path.realpath(file))
            dormant = _listed(folder, "--file", str(file))
            found += (setting for setting in dormant if setting.key not in CARRIED)
            files += filter(None, map(_included, dormant))
    return found


def named_paths(found: list[Setting], folder: Path) -> Iterator[Path]:
    """Config files, hook folders and scripts. git takes relative ones from the top of the work tree."""
    top = _top(folder)
    for setting in found:
        yield setting.file
        if file := _included(setting):
            yield file
        elif setting.key in ("core.hookspath", "init.templatedir") and setting.value:
            yield top / _expanded(setting.value)
        elif _COMMAND.fullmatch(setting.key):
            for word in _WORD.findall(setting.value):
                script = top / _expanded(word)
                # One that this branch lacks can be told from an argument only by its spelling.
                missing = not os.path.lexists(os.path.normpath(script)) and ("/" in word or "." in word)
                if missing or os.path.isfile(script):  # noqa: PTH113 (it never raises)
                    yield script


def ignore_file(configured: str | None, folder: Path) -> Path:
    default = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git/ignore")
    return _top(folder) / _expanded(configured or str(default))


def _top(folder: Path) -> Path:
    """Of the work tree. A bare repository is its own top."""
    if not os.path.lexists(folder / ".git") and all(
        os.path.lexists(folder / each) for each in ("HEAD", "objects")
    ):
        return folder
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), folder)


def _included(setting: Setting) -> Path | None:
    is_include = setting.value and _INCLUDE.fullmatch(setting.key)
    return setting.file.parent / _expanded(setting.value) if is_include else None


def _expanded(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (it never raises)


def _listed(folder: Path, *options: str) -> list[Setting]:
    command = ["git", "-C", str(folder), "config", *options, "--list", "--show-origin", "-z"]
    try:
        done = subprocess.run(
            command,
            env=outside_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
        )
    except FileNotFoundError:
        return []
    except subprocess.TimeoutExpired:
        raise Refusal("git_failed", f"git could not read its settings in {folder} in time.") from None
    fields = os.fsdecode(done.stdout).split("\0")
    top = _top(folder)
    return [
        Setting(top / origin.removeprefix("file:"), *entry.partition("\n")[::2])
        for origin, entry in zip(fields[::2], fields[1::2], strict=False)
        if origin.startswith("file:")
    ]
