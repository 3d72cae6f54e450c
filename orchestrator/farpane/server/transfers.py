"""The HTTP routes that carry bytes. Each is a shell over RPC methods, and so reaches any machine.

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
from contextlib import suppress
from typing import TypeVar, cast

import anyio
import msgspec
from litestar import Response, get, post
from litestar.response import Stream
from msgspec.structs import replace

from farpane.access.trail import recorded
from farpane.composing import dictation
from farpane.refusal import Refusal
from farpane.server.auditing import describe
from farpane.server.calls import METHODS, Call
from farpane.server.reaching import CHUNK, OPAQUE
from farpane.server.routes import AppState, HttpRequest
from farpane.server.routing import routed
from farpane.server.watches import PostWatcher
from farpane.sniffing import MEDIA_TYPES, SVG
from farpane.wire.base import Done, Params, Wire
from farpane.wire.composing import (
    AppendUploadParams,
    BeginUploadParams,
    DeleteUploadsParams,
    Dictated,
    UploadBegun,
    Uploaded,
    UploadParams,
)
from farpane.wire.projects import MediaChunk, MediaParams

P = TypeVar("P", bound=Params)
R = TypeVar("R", bound=Wire)

_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
# Another site's form can send a cookie, but only with one of these types.
_FORM_TYPES = {"", "text/plain", "multipart/form-data", "application/x-www-form-urlencoded"}
# In an `img`, an SVG runs no script. Opened by its address it is a download, and this is the second guard.
_MEDIA_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'"


@post("/uploads", status_code=200, request_max_body_size=None)
async def upload(request: HttpRequest, state: AppState) -> Uploaded:
    _refuse_forms(request)
    params = replace(_query(request, BeginUploadParams), size=request.content_length)
    call = _call(request, state)
    with recorded(
        describe(call.services, call.device.name, "upload", params), call.services.access.scribe.record
    ):
        id = (await _ask(call, "upload.begin", params, UploadBegun)).id
        try:
            offset = 0
            async for chunk in _in_chunks(request.stream()):
                await _ask(call, "upload.append", AppendUploadParams(id, offset, chunk), Done)
                offset += len(chunk)
            return await _ask(call, "upload.finish", UploadParams(id), Uploaded)
        except BaseException:
            with anyio.CancelScope(shield=True), suppress(Refusal):
                await _ask(call, "uploads.delete", DeleteUploadsParams((id,)), Done)
            raise


async def _in_chunks(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    held = bytearray()
    async for piece in body:
        held += piece
        while len(held) >= CHUNK:
            yield bytes(held[:CHUNK])
            del held[:CHUNK]
    yield bytes(held)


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
    call, params = _call(request, state), replace(_query(request, MediaParams), offset=0)
    found = await _ask(call, "media.read", params, MediaChunk)
    kind = found.type if found.type in MEDIA_TYPES else OPAQUE  # another machine may name any
    headers = {
        "content-security-policy": _MEDIA_POLICY,
        "content-disposition": "attachment" if kind in (SVG, OPAQUE) else "inline",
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
        chunks = _chunks(call, params, found, sent)
        return Stream(chunks, status_code=206 if part else 200, headers=headers, media_type=kind)
    return Response(b"", status_code=status, headers=headers, media_type=kind)


def _range(header: str, size: int) -> range | None:
    """The bytes asked for; empty if there are none such. None means all, as for several ranges at once."""
    found = _RANGE.fullmatch(header)
    if not found or not any(found.groups()):
        return None
    first, last = found.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


async def _chunks(call: Call, params: MediaParams, first: MediaChunk, part: range) -> AsyncIterator[bytes]:
    """It stops short if the file changes or goes, which the client can tell by Content-Length."""
    with suppress(Refusal):
        while part:
            at = replace(params, offset=part.start)
            chunk = await _ask(call, "media.read", at, MediaChunk) if part.start else first
            if chunk.version != first.version or not chunk.data:
                return
            yield chunk.data[: len(part)]
            part = part[len(chunk.data) :]


def _call(request: HttpRequest, state: AppState) -> Call:
    return Call(state.parts.services, PostWatcher(), request.auth.device)


async def _ask(call: Call, name: str, params: Params, result: type[R]) -> R:
    return cast(R, await routed(name, METHODS[name]).handler(call, params))


def _query(request: HttpRequest, kind: type[P]) -> P:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("invalid_params", f"Wrong query. {error}.") from None


def _refuse_forms(request: HttpRequest) -> None:
    if request.auth.by_cookie and request.content_type[0].lower() in _FORM_TYPES:
        raise Refusal("invalid_request", f"Send the bytes themselves, with Content-Type: {OPAQUE}.")


TRANSFERS = [upload, dictate, media]
