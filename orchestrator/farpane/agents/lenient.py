"""Reading JSON whose format is private and changes: an odd value reads as an absent one."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import TypeVar

import msgspec

from farpane.agents.transcripts import Fields, Task, TaskState

T = TypeVar("T")
Scalar = str | float | bool | None
NotObject = Scalar | list[object]

_ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f]..))",
    re.IGNORECASE,
)
_TASK_STATES: dict[str, TaskState] = {"in_progress": "active", "completed": "done"}
_ANY = msgspec.json.Decoder(object)


def decode(decoder: msgspec.json.Decoder[T], data: bytes) -> T | None:
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError):
        pass
    # JavaScript writes half of a surrogate pair when it cuts a string there, and msgspec refuses that.
    text = data.decode("utf-8-sig", "replace")
    try:
        return decoder.decode(_ESCAPE.sub(lambda found: "\ufffd" if found["lone"] else found[0], text))
    except (ValueError, RecursionError):
        return None


def parsed(data: str | bytes) -> object:
    """None when it is not JSON."""
    return decode(_ANY, data.encode() if isinstance(data, str) else data)


def given(value: object, kind: type[T]) -> T | None:
    return value if type(value) is kind else None  # to isinstance, true is a number


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def member(value: object, *names: str) -> object:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def milliseconds(timestamp: object) -> int | None:
    try:
        return round(datetime.fromisoformat(string(timestamp)).timestamp() * 1000)
    except (ValueError, OverflowError):
        return None


def as_fields(values: Mapping[str, object]) -> Fields:
    return Fields(tuple((name, _printed(value)) for name, value in values.items()))


def first_string(values: Mapping[str, object]) -> str:
    return next((value for value in values.values() if isinstance(value, str)), "")


def question_field(question: object) -> tuple[str, str]:
    """Both agents record a question as `{question, options: [{label}]}`."""
    labels = (string(member(option, "label")) for option in listed(member(question, "options")))
    return string(member(question, "question")), " · ".join(labels)


def task(text: object, status: object) -> Task:
    """Both agents use the same words for a task's status."""
    return Task(string(text), _TASK_STATES.get(string(status), "pending"))


def _printed(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.format(msgspec.json.encode(value)).decode()
