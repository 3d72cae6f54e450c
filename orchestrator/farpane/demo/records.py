"""The two files that Claude Code 2.1 keeps about a session: its transcript and its status."""

import json
import os
import re
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

VERSION = "2.1.358"
Json = dict[str, Any]


class Transcript:
    def __init__(self, config_dir: Path, cwd: Path) -> None:
        self.id = str(uuid4())
        self._cwd = cwd
        self._path = (
            config_dir / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd))[:200] / f"{self.id}.jsonl"
        )
        self._parent: str | None = None
        self._tokens = 18_000

    def note(self, kind: str, **fields: Any) -> None:
        """Append a record that is outside the chain of messages."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(
                json.dumps({"type": kind, **fields, "sessionId": self.id}, separators=(",", ":")) + "\n"
            )

    def chain(self, kind: str, **fields: Any) -> None:
        parent, self._parent = self._parent, str(uuid4())
        place = {"parentUuid": parent, "uuid": self._parent, "isSidechain": False, "timestamp": _now()}
        self.note(kind, **place, **fields, userType="external", cwd=str(self._cwd), version=VERSION)

    def user(self, content: str | list[Json], **fields: Any) -> None:
        self.chain("user", message={"role": "user", "content": content}, **fields)

    def prompt(self, text: str, source: str, mode: str) -> None:
        self.user(
            text, origin={"kind": "human"}, promptSource=source, promptId=str(uuid4()), permissionMode=mode
        )

    def queue(self, operation: str, **fields: str) -> None:
        self.note("queue-operation", operation=operation, timestamp=_now(), **fields)

    def assistant(self, block: Json) -> None:
        self._tokens += 600
        usage = {
            "input_tokens": 600,
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": self._tokens,
            "output_tokens": 80,
        }
        message = {"id": f"msg_{uuid4().hex}", "role": "assistant", "model": "demo", "usage": usage}
        self.chain("assistant", message={**message, "type": "message", "content": [block]}, effort="medium")

    def tool_use(self, name: str, **arguments: Any) -> str:
        call = f"toolu_{uuid4().hex}"
        self.assistant({"type": "tool_use", "id": call, "name": name, "input": arguments})
        return call

    def tool_result(self, call: str, content: str, details: object, **denial: str) -> None:
        block = {"type": "tool_result", "tool_use_id": call, "content": content, "is_error": bool(denial)}
        self.user([block], toolUseResult=details, **denial)


class StatusFile:
    def __init__(self, config_dir: Path, cwd: Path, name: str) -> None:
        self._path = config_dir / "sessions" / f"{os.getpid()}.json"
        self._fixed = {
            "pid": os.getpid(),
            "cwd": str(cwd),
            "startedAt": _milliseconds(),
            "version": VERSION,
            "kind": "interactive",
            "entrypoint": "cli",
            "name": name,
        }
        if (stat := Path("/proc/self/stat")).exists():
            # Field 22. The second field is the command's name in brackets, and may hold spaces.
            self._fixed["procStart"] = stat.read_text().rpartition(")")[2].split()[19]

    def write(self, conversation: str, status: str, waiting_for: str | None = None) -> None:
        now = _milliseconds()
        fields = {"sessionId": conversation, "status": status, "updatedAt": now, "statusUpdatedAt": now}
        waiting = {"waitingFor": waiting_for} if waiting_for else {}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text(json.dumps(self._fixed | fields | waiting))

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _milliseconds() -> int:
    return int(time.time() * 1000)
