"""The last step that a client reached. claude.ai says only that connecting failed, and never where."""

import logging
import time
from enum import Enum
from pathlib import Path

import msgspec

_FILE = "handshake.json"
_REPEAT_SECONDS = 60

log = logging.getLogger(__name__)


class Step(Enum):
    """Each value says what has happened, and what should come next."""

    challenge = "A client came with no valid token. It should read the OAuth metadata next, or refresh."
    discovery = "A client read the OAuth metadata. It should register next."
    registration = "A client registered. It should send a browser to the consent page next."
    consent = "A browser was sent to the consent page, where the request waits for you."
    redirect = "The browser was sent back with your answer. If that was yes, the client should fetch a token."
    token = "A client was given a token. It should call /mcp with it next."
    connection = "A client connected with its token. It should list the tools next."
    tools = "A client listed or called the tools. The handshake is complete."


class Progress(msgspec.Struct, frozen=True):
    step: str
    refused: int | None  # the HTTP status, if the step failed
    at: float

    def explain(self) -> str:
        return f"It was refused with HTTP {self.refused}." if self.refused else Step[self.step].value


class Handshake:
    """Kept apart from the state file, so that a stranger's knocking never holds that file's lock."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / _FILE
        self._noted = Progress("", None, 0)

    def reach(self, step: Step, refused: int | None = None) -> None:
        last, now = self._noted, time.time()
        if (last.step, last.refused) == (step.name, refused) and now < last.at + _REPEAT_SECONDS:
            return
        self._noted = Progress(step.name, refused, now)
        draft = self._file.with_suffix(".new")
        try:
            draft.write_bytes(msgspec.json.encode(self._noted))
            draft.replace(self._file)
        except OSError as error:
            log.warning("Cannot note the handshake's step in %s: %s", self._file, error.strerror)

    def last(self) -> Progress | None:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=Progress)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
