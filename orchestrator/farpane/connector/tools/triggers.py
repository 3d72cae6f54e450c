"""Triggers: the files in a project that make a program outside the sandbox run something.

One survey serves three guards. File tools refuse triggers, the sandbox makes those that exist read-only,
and `disarming` takes back those that a command made.
"""

import os
import sys
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import farpane
from farpane.connector.tools.git_settings import CARRIED, ignore_file, named_paths, settings
from farpane.refusal import Refusal

# In a git folder. An unfinished rebase or cherry-pick holds commands and options for `--continue`.
GIT_TRIGGERS = {
    *("config", "config.worktree", "commondir", "hooks", "modules", "worktrees", "remotes", "branches"),
    *("rebase-merge", "rebase-apply", "sequencer"),
}
# At the top of a project or a work tree: what hook runners, agents and editors act on unasked.
TOOL_TRIGGERS = (
    *(".husky", ".pre-commit-config.yaml", ".lefthook", ".lefthook-local"),
    *(
        f"{place}lefthook{local}.{form}"
        for place in ("", ".", ".config/")
        for local in ("", "-local")
        for form in ("yml", "yaml", "toml", "json")
    ),
    *(".claude", ".mcp.json", ".codex", ".vscode"),
)
_MAX_LINKS = 40  # that Linux follows in one path


@dataclass
class Triggers:
    """Paths are absolute and lead through no symlink."""

    root: Path
    named: set[Path] = field(default_factory=set)  # as settings spell them, so through symlinks too
    present: set[Path] = field(default_factory=set)
    absent: set[Path] = field(default_factory=set)
    links: dict[Path, Path] = field(default_factory=dict)  # on the way to a trigger, or in a git folder
    git_folders: set[Path] = field(default_factory=set)
    work_trees: set[Path] = field(default_factory=set)
    unreadable: set[Path] = field(default_factory=set)  # folders that could hide any of these
    channels: set[Path] = field(default_factory=set)  # sockets, pipes and devices
    files: list[os.DirEntry[str]] = field(default_factory=list)  # those outside git folders
    carried: dict[str, str] = field(default_factory=dict)  # the owner's git settings that a command keeps
    ignores: list[Path] = field(default_factory=list)  # the owner's own ignore file, if there is one

    def permit(self, *paths: Path) -> None:
        """Refuse a change to any of `paths`, which are relative, if it could touch or make a trigger."""
        guarded = [*self.present, *self.absent, *self.links, *self.git_folders, *self.unreadable]
        spellings = [_spelling(each) for each in guarded]
        for path in paths:
            if not path.parts:
                raise Refusal("protected", "That is the project itself. Name something in it.")
            own = _spelling(self.root / path)
            overlaps = any(own[: len(other)] == other[: len(own)] for other in spellings)
            if overlaps or ".git" in _spelling(path) or self._completes_git_folder(path):
                raise Refusal(
                    "protected",
                    f"{path} is, or holds, something that git or another program runs outside the sandbox. "
                    "Only the owner can change it.",
                )

    def frozen(self) -> list[Path]:
        """What a command may not write, without what lies inside another."""
        every = self.present | self.unreadable
        return sorted(path for path in every if every.isdisjoint(path.parents))

    def pinned(self) -> list[Path]:
        """The folders that a command may write in but not rename, outermost first."""
        frozen = set(self.frozen())
        above = {folder for path in (*frozen, *self.links) for folder in path.parents} | self.git_folders
        return sorted(
            folder for folder in above if self.root in folder.parents and frozen.isdisjoint(folder.parents)
        )

    def scan(self) -> None:
        """Walk the whole project, since a repository can be anywhere in it."""
        waiting = [(str(self.root), False)]
        while waiting:
            folder, in_git = waiting.pop()
            try:
                with os.scandir(folder) as listing:
                    entries = list(listing)
            except FileNotFoundError:
                continue
            except OSError:
                self.unreadable.add(Path(folder))
                continue
            names = {entry.name.casefold() for entry in entries}
            if _is_git_folder(names) or folder[-5:].casefold() == "/.git":
                in_git = True
                self.git_folders.add(Path(folder))
                self.named.update(Path(each) for each in entries if each.name.casefold() in GIT_TRIGGERS)
            if ".git" in names:
                self.work_trees.add(Path(folder))
                self.named.update(Path(folder, name) for name in TOOL_TRIGGERS)
                self.named.update(
                    Path(each)
                    for each in entries
                    if each.name.casefold() == ".git" and not each.is_dir(follow_symlinks=False)
                )
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, in_git))
                elif entry.is_symlink():
                    if in_git:  # git would run it, or write through it
                        self.named.add(Path(entry))
                elif not entry.is_file():
                    self.channels.add(Path(entry))
                elif not in_git:
                    self.files.append(entry)

    def trace(self, paths: Iterable[Path]) -> None:
        """Follow each path as the system would, noting its symlinks and its end, where they are inside."""
        for path in paths:
            start = self.root if self.root in path.parents else Path("/")
            here, rest, followed = start, list(path.parts[len(start.parts) :]), 0
            while rest and followed <= _MAX_LINKS:
                name = rest.pop(0)
                here = here.parent if name == ".." else here / name
                if os.path.islink(here):  # noqa: PTH114 (it never raises)
                    target = here.readlink()
                    if self.root in here.parents:
                        self.links[here] = target
                    here, rest, followed = here.parent, [*target.parts, *rest], followed + 1
            if not rest and here.is_relative_to(self.root):
                (self.present if os.path.lexists(here) else self.absent).add(here)

    def _completes_git_folder(self, path: Path) -> bool:
        folder = self.root
        for name in path.parts:
            marks = ("HEAD", "objects", "refs", "commondir")
            names = {mark.casefold() for mark in marks if os.path.lexists(folder / mark)}
            if _is_git_folder(names | {*_spelling(Path(name))}):
                return True
            folder /= name
        return False


def survey(root: Path) -> Triggers:
    found = Triggers(root, {root / name for name in TOOL_TRIGGERS})
    found.scan()
    around = (folder for folder in root.parents if os.path.lexists(folder / ".git"))
    bare = (
        each
        for each in found.git_folders
        if each.name != ".git" and found.git_folders.isdisjoint(each.parents)
    )
    for folder in {root, *found.work_trees, *around, *bare}:
        applying = settings(folder)
        found.named.update(named_paths(applying, folder), _lost_git_folder(folder, found.git_folders))
        if folder == root:
            found.carried = {key: value for _, key, value in applying if key in CARRIED}
            ignores = ignore_file(found.carried.pop("core.excludesfile", None), root)
            found.named.add(ignores)  # or a command could link it to any file, and read that
            found.ignores = [ignores.resolve()] if os.path.isfile(ignores) else []  # noqa: PTH113 (it never raises)
    # A hook is often a link to a script in the work tree.
    for folder in list(found.named):
        with suppress(OSError), os.scandir(folder) as listing:
            found.named.update(Path(entry) for entry in listing if entry.is_symlink())
    # The connector itself runs what is in these.
    own = (sys.prefix, *farpane.__path__, *os.get_exec_path())
    found.named.update(Path(folder).absolute() for folder in own if folder not in ("", "."))
    found.trace(found.named)
    return found


def _lost_git_folder(work_tree: Path, known: Collection[Path]) -> list[Path]:
    """Where a `.git` file points, unless that is guarded already as a git folder."""
    pointer = work_tree / ".git"
    if not pointer.is_file():
        return []
    with pointer.open("rb") as file:
        line = os.fsdecode(file.readline(4096)).rstrip("\r\n")
    target = work_tree / line.removeprefix("gitdir: ").replace("\0", "")
    return [] if target in known or not line.startswith("gitdir: ") else [target]


def _is_git_folder(names: set[str]) -> bool:
    """git takes any such folder for a repository, whatever it is called."""
    return "head" in names and ("commondir" in names or {"objects", "refs"} <= names)


def _spelling(path: Path) -> tuple[str, ...]:
    """macOS ignores letter case, how accents are composed and, on HFS+, invisible characters."""
    text = unicodedata.normalize("NFD", str(path)).casefold()
    return Path("".join(each for each in text if unicodedata.category(each) != "Cf")).parts
