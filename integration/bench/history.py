"""A made-up HOME full of Claude Code transcripts, for the benchmark.

    python -m integration.bench.history HOME --sessions 1000 --projects 40 --big 1 20 200

HOME must be new or empty. The same seed and HOME path give the same bytes. Writes:

    HOME/.claude/projects/<encoded cwd>/<conversation>.jsonl
    HOME/.claude/history.jsonl    one line per prompt
    HOME/code/<project>/          empty working directories
    HOME/manifest.json            totals, and where the big transcripts are
"""

import argparse
import json
import os
import random
import re
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SEED = 7
MB = 1_000_000
EPOCH = datetime(2026, 6, 1, tzinfo=UTC)
MEDIAN_BYTES = 60_000
MAX_BYTES = 3 * MB
TITLED_SHARE = 0.8
LARGE_RESULT_SHARE = 0.02

NOUNS = [
    "cache", "request", "session", "token", "parser", "queue", "worker", "config", "index", "buffer",
    "client", "handler", "schema", "record", "socket", "router", "payload", "cursor", "window", "report",
]  # fmt: skip
VERBS = ["load", "parse", "build", "check", "flush", "render", "update", "merge", "resolve", "validate"]
FILLER = [
    "the", "a", "this", "now", "then", "because", "so", "is", "was", "not", "only", "when", "after",
    "before", "each", "with", "—", "café",
]  # fmt: skip


class Text:
    """Seeded prose, source code and markdown."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def name(self) -> str:
        return f"{self.rng.choice(VERBS)}_{self.rng.choice(NOUNS)}"

    def sentence(self) -> str:
        words = self.rng.choices(NOUNS + VERBS + FILLER * 2, k=self.rng.randint(6, 18))
        return " ".join(words).capitalize() + "."

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self.rng.randint(1, 4)))

    def code(self, lines: int) -> str:
        out: list[str] = []
        while len(out) < lines:
            arg, key = self.rng.sample(NOUNS, 2)
            out += [
                f"def {self.name()}({arg}: dict, limit: int = {self.rng.randint(1, 999)}) -> list:",
                f'    """{self.sentence()}"""',
                f'    if not {arg}.get("{key}"):',
                f'        raise ValueError(f"missing {key}: {{{arg}!r}}")',
                f'    return [{self.name()}(x) for x in {arg}["{key}"][:limit]]',
                "",
            ]
        return "\n".join(out[:lines])

    def reply(self) -> str:
        """A closing answer: prose and bullets, often a code fence, sometimes a table."""
        rng = self.rng
        bullets = (f"- **{rng.choice(NOUNS)}**: `{self.name()}()` {self.sentence()}" for _ in range(4))
        parts = [self.paragraph(), "## What changed", "\n".join(bullets)]
        if rng.random() < 0.6:
            parts.append(f"```python\n{self.code(rng.randint(6, 36))}\n```")
        if rng.random() < 0.2:
            rows = (f"| `{self.name()}` | {rng.randint(1, 900)} |" for _ in range(5))
            parts.append("| Step | ms |\n|---|---:|\n" + "\n".join(rows))
        return "\n\n".join([*parts, self.paragraph()])


class Conversation:
    """A parentUuid chain of records with rising timestamps."""

    def __init__(self, rng: random.Random, cwd: Path, start: datetime) -> None:
        self.rng = rng
        self.text = Text(rng)
        self.cwd = cwd
        self.now = start
        self.id = self._uuid()
        self.parent: str | None = None

    def turn(self, prompt: str) -> Iterator[Record]:
        """Yield a prompt, some tool calls with their results, and a closing reply."""
        yield self._record("user", {"role": "user", "content": prompt})
        for _ in range(self.rng.randint(0, 8)):
            if self.rng.random() < 0.2:
                signature = self.rng.randbytes(200).hex()
                yield self._assistant(type="thinking", thinking=self.text.paragraph(), signature=signature)
            if self.rng.random() < 0.4:
                yield self._assistant(type="text", text=self.text.sentence())
            yield from self._tool_call()
        yield self.reply()

    def reply(self, ending: str = "") -> Record:
        return self._assistant(stop="end_turn", type="text", text=self.text.reply() + ending)

    def _tool_call(self) -> Iterator[Record]:
        rng, text = self.rng, self.text
        path = f"{self.cwd}/src/{rng.choice(NOUNS)}.py"
        lines = rng.randint(500, 2000) if rng.random() < LARGE_RESULT_SHARE else rng.randint(3, 60)
        tool = rng.choice(["Read", "Bash", "Edit"])
        arguments: Record
        detail: Record
        if tool == "Read":
            source = text.code(lines)
            arguments = {"file_path": path}
            output = "\n".join(f"{n:6}\t{line}" for n, line in enumerate(source.splitlines(), 1))
            detail = {"type": "text", "file": {"filePath": path, "content": source, "numLines": lines}}
        elif tool == "Bash":
            arguments = {"command": f"pytest -v -k {text.name()}", "description": "Run the tests"}
            output = "\n".join(f"tests/test_app.py::test_{text.name()} PASSED" for _ in range(lines))
            detail = {"stdout": output, "stderr": "", "interrupted": False}
        else:
            old, new = text.code(5), text.code(9)
            arguments = {"file_path": path, "old_string": old, "new_string": new}
            output = f"The file {path} has been updated successfully."
            detail = {"filePath": path, "oldString": old, "newString": new}
        call_id = f"toolu_{rng.randbytes(12).hex()}"
        yield self._assistant(type="tool_use", id=call_id, name=tool, input=arguments)
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        yield self._record("user", {"role": "user", "content": [result]}) | {"toolUseResult": detail}

    def _assistant(self, stop: str = "tool_use", **block: Any) -> Record:
        message = {
            "id": f"msg_{self.rng.randbytes(12).hex()}",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5",
            "content": [block],
            "stop_reason": stop,
            "usage": {
                "input_tokens": self.rng.randint(1, 20),
                "cache_creation_input_tokens": self.rng.randint(0, 4000),
                "cache_read_input_tokens": self.rng.randint(10_000, 150_000),
                "output_tokens": self.rng.randint(20, 900),
            },
        }
        return self._record("assistant", message)

    def _record(self, kind: str, message: Record) -> Record:
        self.now += timedelta(milliseconds=self.rng.randint(200, 9000))
        parent, self.parent = self.parent, self._uuid()
        return {
            "parentUuid": parent,
            "isSidechain": False,
            "userType": "external",
            "cwd": str(self.cwd),
            "sessionId": self.id,
            "version": "2.1.0",
            "gitBranch": "main",
            "type": kind,
            "message": message,
            "uuid": self.parent,
            "timestamp": self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }

    def _uuid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))


def jsonl(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def write_transcript(home: Path, conversation: Conversation, size: int, *, titled: bool) -> Path:
    """Write whole turns until the transcript holds at least `size` bytes."""
    folder = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(conversation.cwd))
    folder.mkdir(parents=True, exist_ok=True)
    conversation.cwd.mkdir(parents=True, exist_ok=True)
    path = folder / f"{conversation.id}.jsonl"
    with path.open("wb") as transcript, (home / ".claude" / "history.jsonl").open("ab") as history:
        while transcript.tell() < size:
            first_turn = transcript.tell() == 0
            prompt = conversation.text.paragraph()
            entry = {"display": prompt, "timestamp": int(conversation.now.timestamp() * 1000)}
            history.write(jsonl(entry | {"project": str(conversation.cwd), "sessionId": conversation.id}))
            transcript.writelines(map(jsonl, conversation.turn(prompt)))
            if first_turn and titled:
                title = conversation.text.sentence()[:48]
                transcript.write(jsonl({"type": "ai-title", "aiTitle": title, "sessionId": conversation.id}))
    os.utime(path, (conversation.now.timestamp(),) * 2)
    return path


def generate(home: Path, sessions: int, projects: int, big_mb: list[int], seed: int) -> Record:
    """Fill `home` and return its manifest, whose paths are relative to `home`."""
    rng = random.Random(seed)
    cwds = [home / "code" / f"{NOUNS[n % len(NOUNS)]}-{n:02}" for n in range(projects)]
    paths: list[Path] = []
    for n in range(sessions):
        conversation = Conversation(rng, cwds[n % projects], EPOCH + timedelta(days=rng.uniform(0, 90)))
        size = min(int(MEDIAN_BYTES * rng.lognormvariate(0, 1.2)) + 1, MAX_BYTES)
        paths.append(write_transcript(home, conversation, size, titled=rng.random() < TITLED_SHARE))
    big: Record = {}
    for n, megabytes in enumerate(big_mb):
        conversation = Conversation(rng, cwds[n % projects], EPOCH + timedelta(days=91))
        paths.append(write_transcript(home, conversation, megabytes * MB, titled=True))
        big[str(megabytes)] = {
            "id": conversation.id,
            "project": conversation.cwd.name,
            "path": str(paths[-1].relative_to(home)),
            "bytes": paths[-1].stat().st_size,
        }
    return {"seed": seed, "sessions": len(paths), "bytes": sum(p.stat().st_size for p in paths), "big": big}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--sessions", type=int, default=1000)
    parser.add_argument("--projects", type=int, default=40)
    parser.add_argument("--big", type=int, nargs="*", default=[1, 20, 200], metavar="MB")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    home = args.home.resolve()
    if home.exists() and any(home.iterdir()):
        parser.error(f"{home} is not empty")
    if args.projects < 1:
        parser.error("--projects must be at least 1")
    home.mkdir(parents=True, exist_ok=True)
    manifest = json.dumps(generate(home, args.sessions, args.projects, args.big, args.seed), indent=2)
    (home / "manifest.json").write_text(manifest + "\n")
    print(manifest)


if __name__ == "__main__":
    main()
