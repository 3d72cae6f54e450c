"""The HTTP routes that carry bytes. Each is a shell over what an RPC method also calls.

All need a device. A refusal is a status of 400 or more with the body `{reason, message}`.

POST /uploads?session=ID&name=NAME    (or `conversation=ID`)
    The body is the file itself, with Content-Type: application/octet-stream. Answers with an `Uploaded`.
    Refusals: too_large, unknown_session, storage. RPC: `upload.begin`, `upload.append`, `upload.finish`.

POST /dictation
    The body is the recording as the browser made it (WebM, MP4, Ogg, WAV), with its own Content-Type.
    Answers with a `Dictated`. The first call loads the model, and may download it.
    Refusals: dictation_missing, no_speech, bad_audio, too_large, voice_model. RPC: `dictation.transcribe`.

GET /media?upload=ID
GET /media?conversation=ID&path=PATH    (or `session=ID`)
GET /media?conversation=ID&item=ID&image=N
    An upload, an image or video in the project, or an image in the transcript. Rendered HTML holds these
    addresses ready-made. Honours Range and If-None-Match. RPC: `media.read`.
"""

import re
from collections.abc import AsyncIterator
from typing import TypeVar

import anyio
import msgspec
from anyio.to_thread import run_sync
from litestar import Response, get, post
from litestar.response import Stream

from farpane import uploads
from farpane.access.trail import recorded
from farpane.composing import dictation
from farpane.projects.project import Project
from farpane.refusal import Refusal
from farpane.server.auditing import describe
from farpane.server.reaching import OPAQUE, Media, describe_upload, media_of, project_of
from farpane.server.routes import AppState, HttpRequest
from farpane.sniffing import SVG
from farpane.wire.base import Params
from farpane.wire.composing import BeginUploadParams, Dictated, Uploaded
from farpane.wire.projects import MediaParams

P = TypeVar("P", bound=Params)

CHUNK = 256_000

_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
# Another site's form can send a cookie, but only with one of these types.
_FORM_TYPES = {"", "text/plain", "multipart/form-data", "application/x-www-form-urlencoded"}
# In an `img`, an SVG runs no script. Opened by its address it is a download, and this is the second guard.
_MEDIA_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'"


@post("/uploads", status_code=200, request_max_body_size=None)
async def upload(request: HttpRequest, state: AppState) -> Uploaded:
    _refuse_forms(request)
    params = _query(request, BeginUploadParams)
    services = state.parts.services
    with recorded(
        describe(services, request.auth.device.name, "upload", params), services.access.scribe.record
    ):
        return await _store(request, await project_of(services, params), params)


async def _store(request: HttpRequest, project: Project, params: BeginUploadParams) -> Uploaded:
    id = await run_sync(uploads.begin_upload, project.root, params.name, request.content_length)
    try:
        offset = 0
        async for chunk in request.stream():
            await run_sync(uploads.append_upload, id, offset, chunk)
            offset += len(chunk)
        return describe_upload(await run_sync(uploads.finish_upload, id))
    except BaseException:
        with anyio.CancelScope(shield=True):
            await run_sync(uploads.delete_upload, id)
        raise


@post("/dictation", status_code=200, request_max_body_size=None)
async def dictate(request: HttpRequest, state: AppState) -> Dictated:
    _refuse_forms(request)
    dictation.check_size(request.content_length or 0)
    audio = bytearray()
    async for chunk in request.stream():
        audio += chunk
        dictation.check_size(len(audio))
    return Dictated(await dictation.transcribe(bytes(audio), state.parts.services.config.voice_model))


@get("/media")
async def media(request: HttpRequest, state: AppState) -> Response[bytes] | Stream:
    found = await media_of(state.parts.services, _query(request, MediaParams))
    headers = {
        "content-security-policy": _MEDIA_POLICY,
        "content-disposition": "attachment" if found.type in (SVG, OPAQUE) else "inline",
        "cache-control": "private, no-cache",
        "accept-ranges": "bytes",
        "etag": (etag := f'"{found.size:x}-{found.version:x}"'),
    }
    header = request.headers.get
    part = _range(header("range", ""), found.size) if header("if-range", etag) == etag else None
    if etag in header("if-none-match", ""):
        status = 304
    elif part is not None and not part:
        status, headers["content-range"] = 416, f"bytes */{found.size}"
    else:
        if part:
            headers["content-range"] = f"bytes {part.start}-{part.stop - 1}/{found.size}"
        sent = part or range(found.size)
        headers["content-length"] = str(len(sent))
        return Stream(
            _chunks(found, sent), status_code=206 if part else 200, headers=headers, media_type=found.type
        )
    found.file.close()
    return Response(b"", status_code=status, headers=headers, media_type=found.type)


def _range(header: str, size: int) -> range | None:
    """The bytes asked for; empty if there are none such. None means all, as for several ranges at once."""
    found = _RANGE.fullmatch(header)
    if not found or not any(found.groups()):
        return None
    first, last = found.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


async def _chunks(media: Media, part: range) -> AsyncIterator[bytes]:
    with media.file:
        for offset in part[::CHUNK]:
            yield await run_sync(media.read, offset, min(CHUNK, part.stop - offset))


def _query(request: HttpRequest, kind: type[P]) -> P:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("invalid_params", f"Wrong query. {error}.") from None


def _refuse_forms(request: HttpRequest) -> None:
    if request.auth.by_cookie and request.content_type[0].lower() in _FORM_TYPES:
        raise Refusal("invalid_request", f"Send the bytes themselves, with Content-Type: {OPAQUE}.")


TRANSFERS = [upload, dictate, media]
