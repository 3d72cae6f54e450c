"""Rollouts to test with."""

import json
from pathlib import Path

from farpane.agents.codex.transcript import CodexTranscripts
from tests.conversations.kit import Transcript, jsonl

CORPUS = Path(__file__).parents[1] / "corpus/codex/transcripts"
RECORDED = sorted(CORPUS.glob("*.jsonl"))
CHAIN = sorted(CORPUS.glob("rewind/*.jsonl"))


def uuid(number):
    return f"00000000-0000-4000-8000-{number:012x}"


def name(*ids):
    return f"rollout-2027-01-02T09-00-00-{'_'.join(ids)}.jsonl"


def line(kind, /, **payload):
    return {"timestamp": "2027-01-02T09:00:00.000Z", "type": kind, "payload": payload}


def meta(id, base=None, length=None, **fields):
    continues = {"history_base": {"thread_id": base, "end_byte_offset": length}} if base else {}
    return line("session_meta", id=id, **continues, **fields)


def event(type, **fields):
    return line("event_msg", type=type, **fields)


def response(type, **fields):
    return line("response_item", type=type, **fields)


def item(type, **fields):
    return event("item_completed", item={"type": type, **fields})


def user(text):
    return item("UserMessage", content=[{"type": "text", "text": text}])


def script(id, source):
    return response("custom_tool_call", call_id=id, name="exec", input=source)


def function(id, name, **arguments):
    return response("function_call", call_id=id, name=name, arguments=json.dumps(arguments))


def output(id, text):
    return response("function_call_output", call_id=id, output=text)


def ran(command, printed, **fields):
    words = ["/bin/bash", "-lc", command]
    return item(
        "CommandExecution", **{"id": "exec-1", "command": words, "aggregated_output": printed} | fields
    )


class Rollout(Transcript):
    transcripts, id = CodexTranscripts(), uuid(1)
    file = f"sessions/2027/01/02/{name(id)}"

    def begin(self, name, data=b""):
        """Go on in another file."""
        self.path = self.path.with_name(name)
        self.path.write_bytes(data)

    def rewind(self, segment, length):
        base = self.path.stem[-36:] if length else None
        self.begin(name(self.id, uuid(segment)), jsonl(meta(self.id, base, length)))
