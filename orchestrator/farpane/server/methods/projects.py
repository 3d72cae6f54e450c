"""Reviewing a project: its changes, its files and its media. Nothing here writes."""

from anyio.to_thread import run_sync

from farpane.projects import browsing, changes, diffs, made
from farpane.server.calls import Call, method
from farpane.server.reaching import CHUNK, media_of, project_of
from farpane.wire.conversations import ConversationParams, MadeMedia
from farpane.wire.projects import (
    Changes,
    DiffParams,
    Excerpt,
    FileParams,
    FolderParams,
    MediaChunk,
    MediaParams,
    ProjectFolder,
    ProjectParams,
)


@method("project.changes", writes=False)
async def list_changes(call: Call, params: ProjectParams) -> Changes:
    return await run_sync(changes.changes, await project_of(call.services, params))


@method("project.diff", writes=False)
async def diff(call: Call, params: DiffParams) -> Excerpt:
    project = await project_of(call.services, params)
    return await run_sync(diffs.file_diff, project, params.path, params.side, params.start)


@method("project.folder", writes=False)
async def folder(call: Call, params: FolderParams) -> ProjectFolder:
    return await run_sync(browsing.list_folder, await project_of(call.services, params), params.path)


@method("project.file", writes=False)
async def file(call: Call, params: FileParams) -> Excerpt:
    project = await project_of(call.services, params)
    return await run_sync(browsing.view_file, project, params.path, params.start)


@method("conversation.media", writes=False)
async def made_media(call: Call, params: ConversationParams) -> MadeMedia:
    project = await project_of(call.services, ProjectParams(conversation=params.conversation))
    return MadeMedia(await made.made_in(project, call.services.conversations, params.conversation))


@method("media.read", writes=False)
async def read_media(call: Call, params: MediaParams) -> MediaChunk:
    media = await media_of(call.services, params)
    with media.file:
        return MediaChunk(
            media.type, media.size, media.version, await run_sync(media.read, params.offset, CHUNK)
        )
