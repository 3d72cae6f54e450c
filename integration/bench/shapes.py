"""Transcripts as bulky as real ones, for both agents. The corpus has that bulk cut out.

conversation = write_shape(desk.home, "codex", "a 30 MB record", cwd)
"""

import base64
import itertools
import random
import re
import uuid
from datetime import UTC, datetime

from integration.bench.history import MB, Text, jsonl
from integration.rig.project import png
from tests.codex_transcript import kit as codex
from tests.conversations import kit as claude

BOOKKEEPING = 150_000  # bytes in each exchange


class Author:
    """Yields records. A subclass has one agent's format."""

    def __init__(self, cwd, seed):
        self.cwd, self.random = cwd, random.Random(seed)
        self.text = Text(self.random)
        self.id = self.new_id()
        self.tools = [
            {"name": self.text.name(), "description": self.text.reply()} for _ in range(BOOKKEEPING // 2500)
        ]

    def new_id(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def source(self, size):
        """Code with quotes, newlines and letters outside ASCII, each of which slows a decoder."""
        piece = self.text.code(600)
        return (piece * (size // len(jsonl({"": piece})) + 1))[:size]

    def image(self):
        return base64.b64encode(png() + self.random.randbytes(MB)).decode()

    def exchange(self, *, prompt=None, output=None, written=None, reply=None, image=None):
        yield from self.prompt(prompt or self.text.paragraph(), image)
        yield from self.bookkeeping()
        if written:
            yield from self.write(f"{self.cwd}/generated.py", written)
        yield from self.run(f"pytest -k {self.text.name()}", output or self.text.code(40), image)
        yield from self.reply(reply or self.text.reply())


class ClaudeAuthor(Author):
    parent = None

    def path(self, home):
        return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.cwd)) / f"{self.id}.jsonl"

    def opening(self):
        yield {"type": "mode", "mode": "normal", "sessionId": self.id}

    def prompt(self, text, image):
        yield self._chained(claude.user(self._content(text, image)))

    def bookkeeping(self):
        yield {"type": "api-request-shape", "tools": self.tools}
        yield self._chained(
            {"attachment": {"type": "prompt_snapshot", "tools": self.tools}, "type": "attachment"}
        )

    def run(self, command, output, image):
        call = self.new_id()
        yield self._chained(claude.call(call, command=command))
        yield self._chained(claude.result(call, self._content(output, image)))

    def write(self, path, content):
        call = self.new_id()
        yield self._chained(claude.call(call, "Write", file_path=path, content=content))
        yield self._chained(claude.result(call))

    def reply(self, text):
        yield self._chained(claude.reply(text))

    def _content(self, text, image):
        source = {"type": "base64", "media_type": "image/png", "data": image}
        return [{"type": "text", "text": text}, {"type": "image", "source": source}] if image else text

    def _chained(self, record):
        parent, self.parent = self.parent, self.new_id()
        place = {"uuid": self.parent, "timestamp": datetime.now(UTC).isoformat(), "cwd": str(self.cwd)}
        return {"parentUuid": parent, **record, **place}


class CodexAuthor(Author):
    def path(self, home):
        return home / ".codex/sessions/2027/01/02" / codex.name(self.id)

    def opening(self):
        yield codex.meta(self.id, cwd=str(self.cwd), source="cli", base_instructions=self.source(20_000))

    def prompt(self, text, image):
        yield codex.event("task_started")
        yield codex.response("message", role="user", content=self._content(text, image))
        images = [{"type": "local_image", "path": "shot.png"}] if image else []
        yield codex.item("UserMessage", content=[{"type": "text", "text": text}, *images])

    def bookkeeping(self):
        yield codex.line("world_state", full=True, state={"tools": self.tools})
        yield codex.line("turn_context", model="gpt-5.5", tools=self.tools)

    def run(self, command, output, image):
        call = self.new_id()
        yield codex.function(call, "exec_command", cmd=command)
        yield codex.ran(command, output, id=call, exit_code=0, status="completed")
        yield codex.output(call, self._content(output, image) if image else output)

    def write(self, path, content):
        call, added = self.new_id(), content.replace("\n", "\n+")
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{added}\n*** End Patch"
        yield codex.response("custom_tool_call", call_id=call, name="apply_patch", input=patch)
        changes = {path: {"type": "add", "content": content}}
        yield codex.item("FileChange", id=call, changes=changes, status="completed")

    def reply(self, text):
        yield codex.item("AgentMessage", content=[{"type": "Text", "text": text}])
        yield codex.response("message", role="assistant", content=[{"type": "output_text", "text": text}])
        yield codex.event("task_complete")

    def _content(self, text, image):
        images = [{"type": "input_image", "image_url": f"data:image/png;base64,{image}"}] if image else []
        return [{"type": "input_text", "text": text}, *images]


AUTHORS = {"claude": ClaudeAuthor, "codex": CodexAuthor}


def _repeated(count, records):
    return itertools.chain.from_iterable(records() for _ in range(count))


# How each transcript ends, after three ordinary exchanges.
SHAPES = {
    "3 exchanges": lambda author: (),
    "200 exchanges": lambda author: _repeated(197, author.exchange),
    "20 images": lambda author: _repeated(10, lambda: author.exchange(image=author.image())),
    "a 256 kB prompt": lambda author: author.exchange(prompt=author.source(256_000)),
    "a 200 kB reply": lambda author: author.exchange(
        reply="\n\n".join(author.text.reply() for _ in range(150))
    ),
    "a 5 MB line": lambda author: author.exchange(output=author.source(5 * MB)),
    "a 5 MB file written": lambda author: author.exchange(written=author.source(5 * MB)),
    "a 30 MB record": lambda author: author.exchange(output=author.source(28 * MB)),
    "a bookkeeping tail": lambda author: _repeated(50 * MB // BOOKKEEPING, author.bookkeeping),
}


def write_shape(home, agent, shape, cwd):
    """Returns the conversation's id."""
    author = AUTHORS[agent](cwd, seed=f"{agent} {shape} {cwd}")
    path = author.path(home)
    path.parent.mkdir(parents=True, exist_ok=True)
    records = itertools.chain(author.opening(), _repeated(3, author.exchange), SHAPES[shape](author))
    with path.open("wb") as transcript:
        transcript.writelines(map(jsonl, records))
    return author.id
