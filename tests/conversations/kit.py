"""Transcripts to test with, and a client that does what the app does."""

import json
import random
import re
from functools import partial
from pathlib import Path

from farpane.agents.claude.transcript import ClaudeTranscripts
from farpane.conversations.tail import Tail
from farpane.render import items as rendering
from farpane.render.media import Place

CORPUS = Path(__file__).parents[1] / "corpus/claude/transcripts"
RECORDED = sorted(CORPUS.glob("*.jsonl"))

render = partial(rendering.render, place=Place("c", "0.0"))


def jsonl(*records):
    return b"".join(json.dumps(record, separators=(",", ":")).encode() + b"\n" for record in records)


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def assistant(*blocks, **fields):
    return {"type": "assistant", "message": {"role": "assistant", "content": list(blocks)}, **fields}


def reply(text, **fields):
    return assistant({"type": "text", "text": text}, **fields)


def call(id, name="Bash", **inputs):
    return assistant({"type": "tool_use", "id": id, "name": name, "input": inputs or {"command": id}})


def result(id, output="ok", **fields):
    return user([{"type": "tool_result", "tool_use_id": id, "content": output}], **fields)


def words(item):
    return " ".join(re.sub(r"<[^>]*>", " ", item.html).split())


def state(item):
    return re.match(r'<details class="tool (\w+)"', item.html)[1]


class Transcript:
    """A conversation named "c" under `home`."""

    transcripts, id, file = ClaudeTranscripts(), "c", "projects/shop/c.jsonl"

    def __init__(self, home, data=b""):
        self.home = home
        self.path = home / self.file
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(data)

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)

    def open(self, digest=False):
        tail = Tail(self.transcripts, self.home, self.id)
        tail.step(render=False, digest=digest)
        return tail

    def items(self):
        tail = self.open()
        return with_earlier(tail, tail.page(None, watched=False))


def with_earlier(tail, page):
    items = page.items
    while page.before:
        page = tail.page(page.before, watched=False)
        items = page.items + items
    return items


class Client:
    """Watches, and always pages back to the start."""

    def __init__(self, tail):
        self.tail, self.resets = tail, 0
        self._start(tail.page(None, watched=True))

    @property
    def items(self):
        return list(self._items.values())

    def follow(self):
        more = True
        while more:
            _, items, reset, more = self.tail.step(render=True, digest=False)
            if reset:
                self.resets += 1
                self._start(reset)
            self._items |= {item.id: item for item in items}
        return self.items

    def _start(self, page):
        self._items = {item.id: item for item in with_earlier(self.tail, page)}


class Invented:
    """A random transcript, and the words that each item still visible at its end must have."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.data = b""
        self.expected = []
        self._leaf, self._count = None, 0
        turns = []  # the leaf and the expected items before each visible turn
        for _ in range(self.random.randint(3, 14)):
            if turns and self.random.random() < 0.25:
                kept = self.random.randrange(len(turns))
                self._leaf, self.expected = turns[kept]
                del turns[kept:]
            turns.append((self._leaf, list(self.expected)))
            self._turn(len(turns))

    def _name(self):
        self._count += 1
        return f"w{self._count}"

    def _add(self, record, parent=None):
        parent, self._leaf = parent or self._leaf, f"u-{self._name()}"
        self.data += jsonl({"parentUuid": parent, **record, "uuid": self._leaf})
        if self.random.random() < 0.3:
            self.data += jsonl({"type": "last-prompt", "leafUuid": self._leaf, "more": {}})
        return self._leaf

    def _show(self, make, **fields):
        self.expected.append(text := self._name() + " é🛒")
        self._add(make(text, **fields))

    def _turn(self, index):
        self._show(user, turnPosition={"promptIndex": index})
        for _ in range(self.random.randint(0, 3)):
            calls = [(id := self._name(), self._add(call(id))) for _ in range(self.random.randint(1, 7))]
            answered = self.random.sample(calls, len(calls))[self.random.random() < 0.15 :]
            outputs = {id: f"out-{id}" for id, _ in answered}
            lost = "The turn ended before this call had a result."
            self.expected += [f"Bash {id} {id} {outputs.get(id, lost)}" for id, _ in calls]
            for id, parent in answered:
                if self.random.random() < 0.2:
                    self._show(reply)
                self._add(result(id, outputs[id]), parent)
            if len(answered) < len(calls):
                self._add(user("[Request interrupted by user]"))
                self.expected.append("Interrupted")
                return
            if self.random.random() < 0.2:
                self._show(lambda text: {"type": "attachment", "attachment": queued(text)})
        self._show(reply)
        self._add({"type": "attachment", "attachment": {"type": "date"}})


def queued(text):
    return {"type": "queued_command", "prompt": text}
