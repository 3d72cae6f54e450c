"""The fields that we read from a line. msgspec skips the rest without building it.

The format is private and changes, so no field insists on a type: an odd value reads as an absent one.
"""

import msgspec
from msgspec import Struct

from farpane.agents.lenient import NotObject, Scalar, string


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


Content = list[Block | NotObject] | dict[str, object] | Scalar


class Usage(Struct):
    input_tokens: object = None
    cache_creation_input_tokens: object = None
    cache_read_input_tokens: object = None


class Body(Struct):
    content: Content = None
    model: object = None
    usage: Usage | NotObject = None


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
    task: object = None
    tasks: object = None
    task_id: object = None
    status_change: object = None


class Line(Struct, rename="camel"):
    type: object = None
    subtype: object = None
    uuid: object = None
    parent_uuid: object = None
    timestamp: object = None
    is_sidechain: object = None
    message: Body | NotObject = None
    attachment: Attachment | NotObject = None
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
    tool_use_result: Outcome | NotObject = None
    tool_denial_kind: object = None
    user_feedback: object = None
    hook_errors: object = None
    ai_title: object = None
    custom_title: object = None
    summary: object = None
    total_cost_usd: object = msgspec.field(default=None, name="totalCostUSD")


LINE = msgspec.json.Decoder(Line)


def blocks(content: Content) -> list[Block]:
    if isinstance(content, str):
        return [Block("text", content)]
    return [block for block in content if isinstance(block, Block)] if isinstance(content, list) else []


def text_of(content: list[Block]) -> str:
    return "\n".join([string(block.text) for block in content if block.type == "text"])


def images_in(content: list[Block]) -> int:
    return sum(block.type == "image" for block in content)
