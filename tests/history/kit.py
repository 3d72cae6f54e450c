"""Transcripts on disk, as small as they can be."""

import json
import shutil
from pathlib import Path

from farpane.agents.registry import AGENTS
from farpane.history.homes import Home

CORPUS = Path(__file__).parents[1] / "corpus"


def user(text, **more):
    return {"type": "user", "cwd": "/srv/shop", "message": {"role": "user", "content": text}, **more}


def reply(text):
    return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}


def bulk(size):
    return {"type": "api-request-blob", "blob": "x" * size}


def named(name):
    return {"type": "custom-title", "customTitle": name}


def recap(text):
    return {"type": "system", "subtype": "away_summary", "content": text}


def titled(title):
    return {"type": "ai-title", "aiTitle": title}


def lines(*records):
    return b"".join(json.dumps(record, ensure_ascii=False).encode() + b"\n" for record in records)


def write(home, conversation, *records, folder="-srv-shop"):
    path = home / "projects" / folder / f"{conversation}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lines(*records))
    return path


def home_of(agent, path):
    return Home.of(AGENTS[agent], path)


def rewound_thread(home):
    """A Codex thread in three files, copied in one at a time, oldest first."""
    day = home / "sessions/2027/01/02"
    day.mkdir(parents=True)
    for path in sorted((CORPUS / "codex/transcripts/rewind").glob("*.jsonl")):
        shutil.copyfile(path, day / path.name)
        yield day / path.name
