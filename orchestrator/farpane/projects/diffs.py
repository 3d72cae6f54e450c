"""One file's changes."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath

from msgspec.structs import replace

from farpane.projects.browsing import view_file
from farpane.projects.changes import DIFF_OPTIONS, Entry, status
from farpane.projects.excerpts import MAX_BYTES, TOO_LARGE, excerpt, lines_of
from farpane.projects.git import Git
from farpane.projects.project import Project, as_text
from farpane.refusal import Refusal
from farpane.render.diff import Line, highlighted_diff
from farpane.sniffing import named_as_media
from farpane.wire.projects import Excerpt, Side

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_STYLES = {"+": "add", "-": "del", " ": "same"}
_WITHOUT_LINES = {
    b"\nBinary files ": "This is a binary file, so its changes cannot be shown.",
    b"\nnew file mode ": "This new file is empty.",
    b"\ndeleted file mode ": "This deleted file was empty.",
    b"\nnew mode ": "Its permissions changed, and none of its lines.",
    b"\nrename to ": "It was renamed, and none of its lines changed.",
}


def file_diff(project: Project, path: str, side: Side | None, start: int) -> Excerpt:
    # A symlink's diff is of the link itself, so where it leads does not matter.
    is_link = "\0" not in path and os.path.islink(project.root / path)  # noqa: PTH114 (it never raises)
    project.resolve(str(PurePosixPath(path).parent) if is_link else path)
    git = Git(project.root)
    entry = _entry(git, path)
    if entry is None or (entry.kind == "untracked" and side == "staged"):
        raise Refusal("unchanged", f"{path} has no such changes.")
    if entry.kind == "untracked":
        return _untracked(project, path, start)
    # git pairs a rename only if it is given both names.
    names = [os.fsdecode(name) for name in (entry.path, entry.old_path) if name]
    patch = git.run(*_comparison(git, side), "--patch", *DIFF_OPTIONS, "--", *names, limit=MAX_BYTES)
    if len(patch) > MAX_BYTES:
        return Excerpt(path, "", f"This diff {TOO_LARGE}")
    if b"\n@@ " in patch:
        return excerpt(path, islice(_numbered(lines_of(patch)), start, None), start, highlighted_diff)
    if patch and named_as_media(path):
        with suppress(Refusal):
            return replace(view_file(project, path, 0), note="This is the file as it is now.")
    notes = (note for header, note in _WITHOUT_LINES.items() if header in patch)
    return Excerpt(path, "", next(notes, "No lines differ."))


def _entry(git: Git, path: str) -> Entry | None:
    def among(*paths: str) -> Entry | None:
        return next((entry for entry in status(git, *paths).entries if as_text(entry.path) == path), None)

    # Asking about one path is quick, but a rename then looks like a new file.
    entry = among(path or ".")
    return entry if entry and entry.kind != "added" else among()


def _comparison(git: Git, side: Side | None) -> list[str]:
    if side == "unstaged":
        return ["diff-files", "--ours"]  # a conflict would otherwise come as a three-way diff
    return ["diff-index", "--cached", git.base()] if side else ["diff-index", git.base()]


def _untracked(project: Project, path: str, start: int) -> Excerpt:
    file = project.root / path
    if file.is_symlink():
        return Excerpt(path, "", f"This is a link to {as_text(str(file.readlink()))}.")
    if file.is_dir():
        return Excerpt(path, "", "This is a repository of its own.")
    return view_file(project, path, start, "add", highlighted_diff)


def _numbered(patch: Iterable[str]) -> Iterator[Line]:
    old = new = 0
    in_hunk = False
    for line in patch:
        if line.startswith("@@") and (hunk := _HUNK.match(line)):
            old, new, in_hunk = int(hunk[1]), int(hunk[2]), True
            yield Line("hunk", None, line)
        elif in_hunk and (style := _STYLES.get(line[:1])):
            yield Line(style, old if style == "del" else new, line[1:])
            old += style != "add"
            new += style != "del"
        elif not line.startswith("\\"):  # "\ No newline at end of file"
            in_hunk = False
