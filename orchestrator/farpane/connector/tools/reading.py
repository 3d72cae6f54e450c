"""The tools that list, search and read."""

import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import Field

from farpane.connector.tools.confined import missing
from farpane.connector.tools.editing import require_text
from farpane.connector.tools.workspace import Workspace
from farpane.projects.excerpts import MAX_LINE, lines_of
from farpane.projects.index import project_paths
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
    for name in sorted(set(project_paths(files.root))):
        path = Path(name)
        if time.monotonic() > deadline:
            yield f"[Stopped at {name} after {SEARCH_SECONDS} seconds. Narrow the glob.]"
            return
        # The names come from git's index, which a command may have written.
        if path.is_absolute() or ".." in path.parts:
            continue
        if not any(fnmatchcase(name, each) or fnmatchcase(path.name, each) for each in globs):
            continue
        with suppress(Refusal, OSError):
            if text:
                for number, line in enumerate(lines_of(require_text(files.read(path))), 1):
                    if wanted in fold(line):
                        yield f"{name}:{number}: {_cut(line, MAX_MATCH)}"
            elif files.status(path):
                yield name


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
