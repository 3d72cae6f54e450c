"""What goes into a message: completions, uploads and dictation."""

from typing import Literal

from farpane.wire.base import Params, SessionParams, Time, Wire
from farpane.wire.projects import Offset, ProjectParams

CompletionKind = Literal["builtin", "command", "skill", "agent", "file", "folder"]


class ComposerSettings(Wire, frozen=True):
    quick_actions: tuple[str, ...]  # messages, from the config
    upload_limit: int  # bytes
    recording_limit: int  # seconds
    dictation_missing: str | None  # how to add dictation; null when it is installed


class Completion(Wire, frozen=True):
    name: str  # to show and to match: "compact", "deploy:staging", "src/cart.py"
    insert: str  # replaces the "/..." or "@..." being typed, in the agent's own syntax; add a space after it
    kind: CompletionKind
    description: str = ""
    hint: str = ""  # the arguments that it takes
    source: str = ""  # "project", "user" or a plugin's name; empty for what is built in, and for files


class Completions(Wire, frozen=True):
    completions: list[Completion]  # best first


class Uploaded(Wire, frozen=True):
    id: str  # for `attachments` in `message.send`
    name: str
    size: int
    is_image: bool  # PNG, JPEG, GIF or WebP, by its content
    url: str
    at: Time


class ProjectUploads(Wire, frozen=True):
    cwd: str
    size: int
    uploads: list[Uploaded]  # newest first
    host: str | None = None  # null on this machine


class UploadList(Wire, frozen=True):
    projects: list[ProjectUploads]  # largest first
    unreached: tuple[str, ...] = ()  # the hosts whose uploads are missing from it


class UploadBegun(Wire, frozen=True):
    id: str


class Dictated(Wire, frozen=True):
    text: str


class MentionParams(SessionParams, frozen=True):
    query: str = ""  # what follows the "@"


class BeginUploadParams(ProjectParams, frozen=True, kw_only=True):
    name: str
    size: Offset | None = None  # if given, too large a file is refused before any of it is sent


class UploadParams(Params, frozen=True):
    id: str


class AppendUploadParams(UploadParams, frozen=True):
    offset: Offset  # sending a chunk again is harmless
    data: bytes  # base64; 700 kB fits in a frame


class DeleteUploadsParams(Params, frozen=True):
    ids: tuple[str, ...]


class DictateParams(Params, frozen=True):
    audio: bytes  # base64. A recording too long for a frame goes to POST /dictation
