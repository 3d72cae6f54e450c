"""The tools that list, search and read."""

import os
import stat
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import Field

from farpane.connector.tools.confined import Confined, missing
from farpane.connector.tools.editing import require_text
from farpane.connector.tools.workspace import Workspace
from farpane.projects.excerpts import MAX_LINE, lines_of
from farpane.projects.index import listed_by_git
from farpane.refusal import Refusal

MAX_CHARACTERS = 50_000  # Claude Code takes 25,000 tokens from a tool
MAX_MATCH = 300  # characters of a matching line
SEARCH_SECONDS = 20

_Positive = Annotated[int, Field(ge=1)]


def list_files(workspace: Workspace, path: str = ".") -> str:
    """List one folder. Paths are relative to the project. To find files at any depth, use search_files."""
    files = workspace.files
    inside = files.resolve(path)
    if not files.status(inside):
        raise missing(inside)
    with files.folder(inside) as folder, os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: (not entry.is_dir(follow_symlinks=False), entry.name))
        lines, whole = _fitted(map(_describe, entries))
    if not whole:
        lines.append(f"[{len(entries) - len(lines):,} more. Use search_files with a glob.]")
    return "\n".join(lines) or "The folder is empty."


def search_files(workspace: Workspace, text: str = "", glob: str = "*", match_case: bool = False) -> str:
    """Find the lines that contain `text`, literally, in the files whose path or name matches `glob`.

    With no text, list those files. What git ignores is skipped. For a regular expression, run grep.
    """
    lines, whole = _fitted(_matches(workspace, text, glob, match_case))
    if not whole:
        lines.append("[There are more. Narrow the text or the glob.]")
    return "\n".join(lines) or "Nothing matches."


def read_file(workspace: Workspace, path: str, first_line: _Positive = 1, lines: _Positive = 2000) -> str:
    """Read a text file. Each line follows its number and a tab, which are not part of the file."""
    every = lines_of(require_text(workspace.files.read(workspace.files.resolve(path))))
    if not every:
        return "The file is empty."
    if first_line > len(every):
        raise Refusal("past_the_end", f"{path} ends at line {len(every)}.")
    asked = enumerate(every[first_line - 1 : first_line - 1 + lines], first_line)
    shown, _ = _fitted(f"{number}\t{_cut(line, MAX_LINE)}" for number, line in asked)
    if (following := first_line + len(shown)) <= len(every):
        shown.append(f"[The file has {len(every)} lines. Continue with first_line={following}.]")
    return "\n".join(shown)


def _matches(workspace: Workspace, text: str, glob: str, match_case: bool) -> Iterator[str]:
    files, deadline = workspace.files, time.monotonic() + SEARCH_SECONDS
    fold = str if match_case else str.casefold
    wanted = fold(text)
    globs = {glob, glob.replace("**/", "")}  # to fnmatch, `**/` is at least one folder
    for path in _paths(files):
        name = str(path)
        if time.monotonic() > deadline:
            yield f"[Stopped at {name} after {SEARCH_SECONDS} seconds. Narrow the glob.]"
            return
        if not any(fnmatchcase(name, each) or fnmatchcase(path.name, each) for each in globs):
            continue
        with suppress(Refusal, OSError):
            if not text and files.status(path):
                yield name
            elif text and files.resolve(name) == path:
                for number, line in enumerate(lines_of(require_text(files.read(path))), 1):
                    if wanted in fold(line):
                        yield f"{name}:{number}: {_cut(line, MAX_MATCH)}"


def _paths(files: Confined) -> Iterator[Path]:
    """Every file that git does not ignore, in submodules and nested repositories too."""
    folders = deque([Path()])
    while folders:
        folder, names = folders.popleft(), []
        with suppress(OSError), files.folder(folder) as opened:
            names = os.listdir(opened)  # noqa: PTH208 (it is a descriptor)
        if ".git" in names or not folder.parts:
            names = listed_by_git(files.root / folder) or names
        for path in map(Path, sorted({*names} - {".git"})):
            # Some names come from git's index, which a command may have written.
            if path.is_absolute() or ".." in path.parts or not path.parts:
                continue
            if os.path.isdir(files.root / folder / path):  # noqa: PTH112 (it never raises)
                folders.append(folder / path)
            else:
                yield folder / path


def _describe(entry: os.DirEntry[str]) -> str:
    with suppress(FileNotFoundError):
        status = entry.stat(follow_symlinks=False)
        if stat.S_ISREG(status.st_mode):
            return f"{entry.name} ({status.st_size:,} bytes)"
        return entry.name + {stat.S_IFDIR: "/", stat.S_IFLNK: " (link)"}.get(stat.S_IFMT(status.st_mode), "")
    return entry.name


def _cut(line: str, limit: int) -> str:
    return line if len(line) <= limit else f"{line[:limit]}[… {len(line) - limit:,} more characters]"


def _fitted(lines: Iterable[str]) -> tuple[list[str], bool]:
    """As many as fit in a result, and whether that is all of them."""
    kept: list[str] = []
    size = 0
    for line in lines:
        size += len(line) + 1
        if size > MAX_CHARACTERS:
            return kept, False
        kept.append(line)
    return kept, True
