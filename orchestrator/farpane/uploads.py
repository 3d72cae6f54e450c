"""Files from a device, kept in the state folder. Every function may block on the disk.

An upload is a folder, `uploads/<id>/`. It holds a note about the upload and its content, which is
`.partial` until it is whole and then has a name that is safe to paste anywhere.
"""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import Struct

from farpane.locations import state_folder
from farpane.refusal import Refusal
from farpane.saving import save
from farpane.sniffing import AGENT_IMAGES, HEAD, media_type

LIMIT = 50_000_000
IMAGE_LINE = "Image file: "  # before an image's path, which alone would be taken for the image itself
ABANDONED_SECONDS = 3600

_ID = re.compile(r"[0-9a-f]{24}")
_NOTE, _PARTIAL = ".upload.json", ".partial"
_IMAGE_SUFFIXES = {*AGENT_IMAGES.values(), ".jpeg"}


class Upload(Struct, frozen=True):
    id: str
    path: Path
    name: str  # as the device gave it
    cwd: str  # of its project
    size: int
    is_image: bool
    at: int


class _Note(Struct, frozen=True):
    name: str
    cwd: str
    file: str = _PARTIAL


def find_upload(id: str) -> Upload:
    with _reporting():
        folder = _folder(id)
        note = _read_note(folder)
        if note.file == _PARTIAL:
            raise Refusal("unknown_upload", "That upload was not finished. Attach the file again.")
        path = folder / note.file
        stat = path.stat()
        is_image = path.suffix in _IMAGE_SUFFIXES
        return Upload(id, path, note.name, note.cwd, stat.st_size, is_image, round(stat.st_mtime * 1000))


def upload_id(path: str) -> str | None:
    """The id of the upload that is or was at `path`. Reads nothing."""
    found = re.fullmatch(rf"(.*)/({_ID.pattern})/[\w.-]+", path) if "/uploads/" in path else None
    return found[2] if found and found[1] == str(_root()) else None


def all_uploads() -> Iterator[Upload]:
    for folder in _root().glob("*"):
        with suppress(Refusal):
            yield find_upload(folder.name)


def begin_upload(cwd: Path, name: str, size: int | None) -> str:
    _check_size(size or 0)
    _sweep()
    id = secrets.token_hex(12)
    with _reporting(discarding=id):
        _folder(id).mkdir(mode=0o700, parents=True)
        (_folder(id) / _PARTIAL).touch(mode=0o600)
        shown = PurePosixPath(name).name[-255:] or "file"
        _write_note(_folder(id), _Note(shown, os.fsencode(cwd).decode(errors="replace")))
    return id


def append_upload(id: str, offset: int, data: bytes) -> None:
    with _reporting(), (_folder(id) / _PARTIAL).open("r+b", buffering=0) as file:
        if offset > (size := file.seek(0, os.SEEK_END)):
            raise Refusal("invalid_params", f"This upload has {size} bytes so far. Go on from that offset.")
        with _reporting(discarding=id):
            _check_size(offset + len(data))
            file.seek(offset)
            while data:
                data = data[file.write(data) :]


def finish_upload(id: str) -> Upload:
    with _reporting():
        folder = _folder(id)
        note = _read_note(folder)
        if (folder / _PARTIAL).exists():
            with (folder / _PARTIAL).open("rb") as file:
                safe = _safe_name(note.name, media_type(file.read(HEAD)))
            # The rename is last, so that an upload cut short here can be finished again, or else swept.
            _write_note(folder, _Note(note.name, note.cwd, safe))
            (folder / _PARTIAL).rename(folder / safe)
    return find_upload(id)


def delete_upload(id: str) -> None:
    with _reporting(), suppress(FileNotFoundError):
        shutil.rmtree(_folder(id))


def _safe_name(name: str, kind: str | None) -> str:
    """Agents know an image by its suffix, so only a real one gets such a suffix."""
    path = PurePosixPath(re.sub(r"[^\w.-]+", "_", name).strip(".-") or "file")
    stem, suffix = path.stem[:48], path.suffix[:12]
    if kind in AGENT_IMAGES:
        return stem + AGENT_IMAGES[kind]
    return stem + suffix + ".bin" * (suffix.lower() in _IMAGE_SUFFIXES)


def _check_size(size: int) -> None:
    if size > LIMIT:
        raise Refusal("too_large", f"That file is over the limit of {LIMIT // 1_000_000} MB.")


def _sweep() -> None:
    """Delete what a client began and left."""
    for partial in _root().glob(f"*/{_PARTIAL}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(partial.parent)


def _root() -> Path:
    return state_folder() / "uploads"


def _folder(id: str) -> Path:
    if not _ID.fullmatch(id):
        raise _unknown()
    return _root() / id


def _read_note(folder: Path) -> _Note:
    return msgspec.json.decode((folder / _NOTE).read_bytes(), type=_Note)


def _write_note(folder: Path, note: _Note) -> None:
    save(folder / _NOTE, msgspec.json.encode(note))


def _unknown() -> Refusal:
    return Refusal("unknown_upload", "That upload is not here. It may have been deleted.")


@contextmanager
def _reporting(discarding: str | None = None) -> Iterator[None]:
    """Turn a failure into a refusal, and leave nothing of the upload `discarding`."""
    try:
        try:
            yield
        except (FileNotFoundError, msgspec.DecodeError):
            raise _unknown() from None
        except OSError as error:
            raise Refusal("storage", f"Farpane cannot use {_root()}: {error.strerror}.") from error
    except Refusal:
        if discarding:
            shutil.rmtree(_folder(discarding), ignore_errors=True)
        raise
