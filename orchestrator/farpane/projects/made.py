"""The images and videos that a conversation's turns wrote into its project.

A command need not name what it writes, so files are matched to calls by time.
"""

import heapq
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from anyio.to_thread import run_sync

from farpane.conversations.library import Conversations
from farpane.projects.index import walk
from farpane.projects.project import Project
from farpane.refusal import Refusal
from farpane.render.media import MAX_SHOWN, gallery, project_media
from farpane.sniffing import HEAD, media_type, named_as_media
from farpane.wire.conversations import Made

MAX_FILES = 100  # the most recently changed


class _File(NamedTuple):
    changed: int  # a move or a download keeps an older time of writing, and shows only in this
    written: int
    path: str


async def made_in(project: Project, conversations: Conversations, conversation: str) -> list[Made]:
    files = await run_sync(_newest_media, project)
    moments = {moment for file in files for moment in (file.written, file.changed)}
    calls = await conversations.read(conversation, lambda tail: tail.calls_at(moments))
    by_call = defaultdict(list)
    for file in reversed(files):
        if call := calls[file.written] or calls[file.changed]:
            by_call[call].append(project_media(file.path, conversation=conversation))
    return [Made(call, gallery(elements[-MAX_SHOWN:])) for call, elements in by_call.items()]


def _newest_media(project: Project) -> list[_File]:
    """Not by git: output folders are the ones that it is told to ignore."""
    files = []
    for path in filter(named_as_media, walk(project.root)):
        with suppress(OSError):
            stat = (project.root / path).stat()
            files.append(_File(stat.st_ctime_ns // 1_000_000, stat.st_mtime_ns // 1_000_000, path))
    return [file for file in heapq.nlargest(MAX_FILES, files) if _is_media(project, file.path)]


def _is_media(project: Project, path: str) -> bool:
    with suppress(Refusal), project.open(path) as file:
        return media_type(file.read(HEAD)) is not None
    return False
