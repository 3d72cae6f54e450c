"""Valid inputs to begin from: the corpus, and an example of every wire type."""

import json
from pathlib import Path

from msgspec import inspect

import farpane.server.methods  # noqa: F401 (importing registers them)
from farpane.server.calls import METHODS
from farpane.wire.notifications import NOTIFICATIONS
from tests.conversations.kit import jsonl

CORPUS = Path(__file__).parents[1] / "corpus"
SENT = {kind.__name__: kind for kind in (*NOTIFICATIONS, *(method.result for method in METHODS.values()))}
HTML = (
    '<details class="tool done"><div class="run" data-conversation="c~t"><a href="https://a">b</a></div>'
    '<img src="/media?conversation=c&amp;path=a.png" alt="a"><table><tbody><tr><td>c</td></tr>'
    "</tbody></table></details>"
)
RECORDS = 6


def screens(agent):
    return [path.read_bytes() for path in sorted(CORPUS.glob(f"{agent}/screens/*.ansi"))]


def transcripts(agent):
    """A few records each, with their long texts cut, since a run's time goes by its size."""
    found = []
    for path in sorted(CORPUS.glob(f"{agent}/transcripts/**/*.jsonl")):
        records = [json.loads(line, object_hook=_shortened) for line in path.read_bytes().splitlines()]
        found += [jsonl(*records[at : at + RECORDS]) for at in range(0, len(records), RECORDS)]
    return found


def requests():
    calls = [
        {"jsonrpc": "2.0", "id": 1, "method": name, "params": _example(inspect.type_info(method.params))}
        for name, method in METHODS.items()
    ]
    return [json.dumps(frame).encode() for frame in (*calls, calls[:3], calls[0] | {"via": "phone"})]


def answers():
    """Each is a type's name and a value of it."""
    return [json.dumps({name: _example(inspect.type_info(kind))}).encode() for name, kind in SENT.items()]


def _shortened(record):
    return {key: value[:1500] if isinstance(value, str) else value for key, value in record.items()}


def _example(kind, name=""):
    match kind:
        case inspect.StructType():
            return {field.encode_name: _example(field.type, field.name) for field in kind.fields}
        case inspect.UnionType():
            return _example(kind.types[0], name)
        case inspect.CollectionType():
            return [_example(kind.item_type, name)]
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.StrType() | inspect.BytesType():
            return {"html": HTML, "url": "/media?upload=a"}.get(name, "abcd")
        case inspect.IntType() | inspect.FloatType():
            return 1
        case inspect.BoolType():
            return True
    return {}
