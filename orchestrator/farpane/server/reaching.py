"""From the ids that a client gives to projects and media. A client never names a folder itself."""

import binascii
import io
import os
import zlib
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from anyio.to_thread import run_sync

from farpane.conversations.tail import Tail
from farpane.projects.project import Project, reading
from farpane.refusal import Refusal
from farpane.render.media import RUN, address
from farpane.roots import within_roots
from farpane.sniffing import HEAD, media_type
from farpane.uploads import Upload, find_upload
from farpane.wire.composing import Uploaded
from farpane.wire.projects import MediaParams, ProjectParams

if TYPE_CHECKING:
    from farpane.server.services import Services

OPAQUE = "application/octet-stream"
CHUNK = 512_000  # as base64, this fits in a frame


class Media(NamedTuple):
    """Whoever is given one closes its file."""

    file: BinaryIO
    type: str
    size: int
    version: int

    def read(self, offset: int, count: int) -> bytes:
        self.file.seek(offset)
        return self.file.read(count)


async def project_of(services: "Services", params: ProjectParams) -> Project:
    if params.session is not None and params.conversation is None:
        described = services.roster.session(params.session).described
        return await run_sync(Project, described.cwd if described else "", {"session": params.session})
    if params.conversation is not None and params.session is None:
        cwd = await _cwd_of(services, params.conversation.partition(RUN)[0])
        return await run_sync(Project, cwd, {"conversation": params.conversation})
    raise Refusal("invalid_params", "Give either a session or a conversation.")


async def media_of(services: "Services", params: MediaParams) -> Media:
    if params.upload is not None:
        return await run_sync(_uploaded, params.upload)
    if params.path is not None:
        project, path = await project_of(services, params), params.path
        return await run_sync(lambda: _passive(_on_disk(project.open(path))))
    if params.conversation is None or (item := params.item) is None:
        raise Refusal("invalid_params", "Give an upload, a path, or a conversation and an item.")
    return await services.conversations.read(
        params.conversation, lambda tail: _recorded(tail, item, params.image)
    )


def describe_upload(upload: Upload) -> Uploaded:
    return Uploaded(
        upload.id, upload.name, upload.size, upload.is_image, address(upload=upload.id), upload.at
    )


async def _cwd_of(services: "Services", conversation: str) -> str:
    for session in services.roster.sessions():
        if session.described and session.described.conversation == conversation:
            return session.described.cwd
    if entry := (await services.chronicle.survey()).entries.get(conversation):
        # A live session's folder is open to the phone wherever it is, since its agent is.
        within_roots(entry.outline.cwd, services.config.allowed_roots)
        return entry.outline.cwd
    raise Refusal("unknown_conversation", "There is no conversation with that id on this machine.")


def _uploaded(id: str) -> Media:
    upload = find_upload(id)
    with reading(upload.name):
        return _on_disk(upload.path.open("rb"))


def _recorded(tail: Tail, item: str, number: int) -> Media:
    try:
        data = binascii.a2b_base64(tail.images(item)[number])
    except (IndexError, ValueError):
        raise Refusal("not_found", "The transcript does not hold that image.") from None
    return _passive(Media(io.BytesIO(data), media_type(data[:HEAD]) or OPAQUE, len(data), zlib.crc32(data)))


def _on_disk(file: BinaryIO) -> Media:
    stat = os.fstat(file.fileno())
    return Media(file, media_type(file.read(HEAD)) or OPAQUE, stat.st_size, stat.st_ctime_ns)


def _passive(media: Media) -> Media:
    if media.type == OPAQUE:
        media.file.close()
        raise Refusal("not_media", "That is not an image or a video.")
    return media
