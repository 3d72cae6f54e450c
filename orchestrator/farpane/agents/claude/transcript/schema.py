"""The fields that we read from a line. msgspec skips the rest without building it.

The format is private and changes, so no field insists on a type: an odd value reads as an absent one.
"""

import re
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
_Scalar = str | float | bool | None
_NotObject = _Scalar | list[object]

_ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f]..))",
    re.IGNORECASE,
)


class Block(Struct):
    type: object = None
    text: object = None
    thinking: object = None
    id: object = None
    name: object = None
    input: object = None
    tool_use_id: object = None
    is_error: object = None
    content: "Content" = None


Content = list[Block | _NotObject] | dict[str, object] | _Scalar


class Usage(Struct):
    input_tokens: object = None
    cache_creation_input_tokens: object = None
    cache_read_input_tokens: object = None


class Body(Struct):
    content: Content = None
    model: object = None
    usage: Usage | _NotObject = None


class Attachment(Struct, rename="camel"):
    type: object = None
    prompt: Content = None
    command_mode: object = None
    origin: object = None
    is_meta: object = None


class Outcome(Struct, rename="camel"):
    structured_patch: object = None
    answers: object = None
    is_async: object = None


class Line(Struct, rename="camel"):
    type: object = None
    subtype: object = None
    uuid: object = None
    parent_uuid: object = None
    timestamp: object = None
    is_sidechain: object = None
    message: Body | _NotObject = None
    attachment: Attachment | _NotObject = None
    content: Content = None
    level: object = None
    operation: object = None
    origin: object = None
    prompt_source: object = None
    turn_position: object = None
    is_meta: object = None
    is_compact_summary: object = None
    compact_metadata: object = None
    is_api_error_message: object = None
    effort: object = None
    tool_use_result: Outcome | _NotObject = None
    tool_denial_kind: object = None
    user_feedback: object = None
    hook_errors: object = None
    ai_title: object = None
    custom_title: object = None
    summary: object = None
    total_cost_usd: object = msgspec.field(default=None, name="totalCostUSD")


_DECODER = msgspec.json.Decoder(Line)


def decode(line: bytes) -> Line | None:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        pass
    # JavaScript writes half of a surrogate pair when it cuts a string there, and msgspec refuses that.
    text = line.decode("utf-8-sig", "replace")
    try:
        return _DECODER.decode(_ESCAPE.sub(lambda found: "\ufffd" if found["lone"] else found[0], text))
    except (ValueError, RecursionError):
        return None


def given(value: object, kind: type[T]) -> T | None:
    return value if isinstance(value, kind) else None


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def member(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def blocks(content: Content) -> list[Block]:
    if isinstance(content, str):
        return [Block("text", content)]
    return [block for block in content if isinstance(block, Block)] if isinstance(content, list) else []


def text_of(content: list[Block]) -> str:
    return "\n".join([string(block.text) for block in content if block.type == "text"])


def images_in(content: list[Block]) -> int:
    return sum(block.type == "image" for block in content)
