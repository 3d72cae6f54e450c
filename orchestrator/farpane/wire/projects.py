"""A project: the folder that a session runs in, or that a conversation began in.

A `path` is relative to that folder, with "/" between its parts, and cannot lead out of it.
"""

from typing import Annotated, Literal

from msgspec import Meta

from farpane.wire.base import Params, Wire

Offset = Annotated[int, Meta(ge=0, le=1 << 48)]
ChangeKind = Literal["modified", "added", "deleted", "renamed", "untracked", "conflicted"]
Side = Literal["staged", "unstaged"]


class ChangedFile(Wire, frozen=True):
    path: str
    kind: ChangeKind
    staged: bool
    unstaged: bool
    # Lines, against the last commit. Null when the file is binary or too large to count.
    added: int | None
    deleted: int | None
    old_path: str | None = None  # before a rename


class Changes(Wire, frozen=True):
    branch: str | None  # null when HEAD is detached
    commit: str | None  # abbreviated; null before the first
    ahead: int  # of the upstream branch
    behind: int
    files: list[ChangedFile]  # by path
    omitted: int  # changed files beyond those listed
    elsewhere: int  # changed files in the same repository, outside the project's folder


class Excerpt(Wire, frozen=True):
    """A page of a diff or of a file."""

    path: str
    html: str  # div.diff or div.source; div.media for an image or a video; empty if only `note` applies
    note: str | None = None  # a sentence: it is binary, too large, empty, only renamed...
    next: int | None = None  # pass it as `start` for the lines that follow; null at the end


class FolderEntry(Wire, frozen=True):
    name: str
    path: str
    is_folder: bool
    size: int | None  # a file's, in bytes


class ProjectFolder(Wire, frozen=True):
    path: str  # "" for the project's own
    entries: list[FolderEntry]  # folders first, then by name
    omitted: int


class MediaChunk(Wire, frozen=True):
    type: str  # the media type
    size: int  # of the whole
    version: int  # changes with the content
    data: bytes  # base64; up to 512 kB from `offset`


class ProjectParams(Params, frozen=True, kw_only=True):
    """Give one of the two."""

    session: str | None = None
    conversation: str | None = None


class FolderParams(ProjectParams, frozen=True, kw_only=True):
    path: str = ""


class FileParams(ProjectParams, frozen=True, kw_only=True):
    path: str
    start: Offset = 0


class DiffParams(FileParams, frozen=True, kw_only=True):
    side: Side | None = None  # without it, everything since the last commit


class MediaParams(ProjectParams, frozen=True, kw_only=True):
    """The query of a `/media` address: `upload`; a project and `path`; or `conversation`, `item`, `image`."""

    upload: str | None = None
    path: str | None = None
    item: str | None = None
    image: Offset = 0
    offset: Offset = 0
