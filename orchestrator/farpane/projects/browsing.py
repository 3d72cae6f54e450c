"""A project's folders and files."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from farpane.pacing import paced
from farpane.projects.excerpts import MAX_BYTES, TOO_LARGE, excerpt, is_binary, lines_of
from farpane.projects.project import Project, as_text, reading
from farpane.render.diff import Line, source
from farpane.render.media import gallery, project_media
from farpane.sniffing import HEAD, SVG, media_type, named_as_media
from farpane.wire.projects import Excerpt, FolderEntry, ProjectFolder

MAX_ENTRIES = 2_000


def list_folder(project: Project, path: str) -> ProjectFolder:
    folder = project.resolve(path)
    inside = PurePosixPath(as_text(str(folder.relative_to(project.root))))
    with reading(path), os.scandir(folder) as scan:
        found = [entry for entry in paced(scan) if entry.name != ".git"]
    found.sort(key=lambda entry: (not _is_folder(entry), entry.name.casefold()))
    entries = [
        FolderEntry(name := as_text(entry.name), str(inside / name), _is_folder(entry), _size(entry))
        for entry in paced(found[:MAX_ENTRIES])
    ]
    return ProjectFolder("/".join(inside.parts), entries, len(found) - len(entries))


def view_file(
    project: Project,
    path: str,
    start: int,
    style: str = "same",
    draw: Callable[[Sequence[Line], str], str] = source,
) -> Excerpt:
    with project.open(path) as file:
        data = file.read(MAX_BYTES + 1)
    kind = media_type(data[:HEAD])
    if kind and (kind != SVG or named_as_media(path)):
        return Excerpt(path, gallery([project_media(path, **project.query)]))
    if is_binary(data):
        return Excerpt(path, "", "This is a binary file.")
    if len(data) > MAX_BYTES:
        return Excerpt(path, "", f"This file {TOO_LARGE}")
    if not data:
        return Excerpt(path, "", "This file is empty.")
    lines = (Line(style, number, text) for number, text in enumerate(lines_of(data)[start:], start + 1))
    return excerpt(path, lines, start, draw)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def _size(entry: os.DirEntry[str]) -> int | None:
    with suppress(OSError):
        return entry.stat().st_size if entry.is_file(follow_symlinks=False) else None
    return None
