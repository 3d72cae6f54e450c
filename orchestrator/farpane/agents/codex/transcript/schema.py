"""The fields that we read from a line. msgspec skips the rest without building it."""

import msgspec
from msgspec import Struct

from farpane.agents.lenient import NotObject


class Item(Struct):
    """Something that a turn completed."""

    type: object = None
    id: object = None
    content: object = None
    text: object = None
    summary_text: object = None
    raw_content: object = None
    command: object = None
    source: object = None
    status: object = None
    aggregated_output: object = None
    exit_code: object = None
    changes: object = None
    stderr: object = None


class Payload(Struct):
    type: object = None
    item: Item | NotObject = None
    role: object = None
    name: object = None
    call_id: object = None
    arguments: object = None
    input: object = None
    action: object = None
    output: object = None
    questions: object = None
    error: object = None
    info: object = None
    model: object = None
    effort: object = None
    thread_settings: object = None
    model_context_window: object = None
    # The rest are the older format's.
    kind: object = None
    message: object = None
    text: object = None
    images: object = None
    local_images: object = None
    changes: object = None
    success: object = None
    num_turns: object = None


class Line(Struct):
    type: object = None
    timestamp: object = None
    payload: Payload | NotObject = None


LINE = msgspec.json.Decoder(Line)
