"""What differs from the last commit."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from farpane.pacing import paced
from farpane.projects.excerpts import is_binary
from farpane.projects.git import NO_SUBMODULES, Git
from farpane.projects.project import Project, as_text
from farpane.refusal import Refusal
from farpane.wire.projects import ChangedFile, ChangeKind, Changes

MAX_FILES = 1_000
MAX_COUNTED = 1_000_000  # bytes of an untracked file

# `git diff` would refresh the index, so its plumbing is used, which also ignores the user's diff settings.
DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-color", "--relative", "-M", NO_SUBMODULES)

# How many fields come before the path, in each type of entry of `status --porcelain=v2`.
_FIELDS = {b"1": 8, b"2": 9, b"u": 10, b"?": 1}

Counts = tuple[int | None, int | None]


class Entry(Struct, frozen=True, gc=False):
    """There can be hundreds of thousands, and no other thread runs while the collector visits them."""

    path: bytes
    kind: ChangeKind
    staged: bool
    unstaged: bool
    old_path: bytes | None


class Status(NamedTuple):
    headers: dict[str, str]
    entries: list[Entry]  # in the project, relative to it
    elsewhere: int


def changes(project: Project) -> Changes:
    git = Git(project.root)
    headers, entries, elsewhere = status(git)
    counts = _counts(git) if any(entry.kind != "untracked" for entry in entries) else {}
    # Of too many, the tracked ones are kept: a folder that nobody has ignored must not crowd them out.
    listed = heapq.nsmallest(MAX_FILES, entries, key=lambda entry: entry.kind == "untracked")
    listed.sort(key=lambda entry: entry.path)
    files = [
        ChangedFile(
            as_text(path),
            kind,
            staged,
            unstaged,
            *(_count_new(project, as_text(path)) if kind == "untracked" else counts.get(path, (0, 0))),
            old_path=as_text(old_path) if old_path else None,
        )
        for path, kind, staged, unstaged, old_path in map(astuple, paced(listed))
    ]
    branch, commit = headers["branch.head"], headers["branch.oid"]
    ahead, behind = (abs(int(count)) for count in headers.get("branch.ab", "0 0").split())
    return Changes(
        None if branch == "(detached)" else branch,
        None if commit == "(initial)" else commit[:8],
        ahead,
        behind,
        files,
        len(entries) - len(files),
        elsewhere,
    )


def status(git: Git, *paths: str) -> Status:
    options = ("--porcelain=v2", "-z", "--branch", "--renames", "--untracked-files=all", NO_SUBMODULES)
    fields = iter(git.run("status", *options, "--", *paths).split(b"\0")[:-1])
    headers: dict[str, str] = {}
    entries: dict[bytes, Entry] = {}
    for field in fields:
        if field.startswith(b"# "):
            name, _, headers[name] = as_text(field[2:]).partition(" ")
        else:
            entry = _entry(field, fields)
            entries.setdefault(entry.path, entry)  # after `rm --cached`, a path is deleted and untracked

    def inside(path: bytes | None) -> bytes | None:
        return path[len(git.prefix) :] if path and path.startswith(git.prefix) else None

    own = [
        Entry(path, entry.kind, entry.staged, entry.unstaged, inside(entry.old_path))
        for entry in entries.values()
        if (path := inside(entry.path))
    ]
    return Status(headers, own, len(entries) - len(own))


def _entry(field: bytes, following: Iterator[bytes]) -> Entry:
    *about, path = field.split(b" ", _FIELDS[field[:1]])
    if about[0] == b"?":
        return Entry(path, "untracked", False, True, None)
    if about[0] == b"u":
        return Entry(path, "conflicted", False, True, None)
    letters = about[1].decode()
    old_path = next(following) if about[0] == b"2" else None
    kind: ChangeKind = (
        "deleted" if "D" in letters else "renamed" if old_path else "added" if "A" in letters else "modified"
    )
    return Entry(path, kind, letters[0] != ".", letters[1] != ".", old_path)


def _counts(git: Git) -> dict[bytes, Counts]:
    fields = iter(git.run("diff-index", *DIFF_OPTIONS, "--numstat", "-z", git.base(), "--").split(b"\0")[:-1])
    counts: dict[bytes, Counts] = {}
    for field in fields:
        added, deleted, path = field.split(b"\t", 2)
        if not path:  # a rename: the old path follows, and then the new
            _, path = next(fields), next(fields)
        counts[path] = (None, None) if added == b"-" else (int(added), int(deleted))
    return counts


def _count_new(project: Project, path: str) -> Counts:
    with suppress(Refusal), project.open(path) as file:
        data = file.read(MAX_COUNTED + 1)
        if len(data) <= MAX_COUNTED and not is_binary(data):
            return data.count(b"\n") + (data[-1:] not in b"\n"), 0
    return None, None
