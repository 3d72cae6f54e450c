"""What each type of line means, as of Claude Code 2.1.358."""

import re
from collections.abc import Callable

from msgspec.structs import astuple

from farpane.agents.claude.transcript import tags
from farpane.agents.claude.transcript.schema import (
    LINE,
    Attachment,
    Block,
    Body,
    Line,
    Usage,
    blocks,
    images_in,
    text_of,
)
from farpane.agents.claude.transcript.tools import feedback, tool_call, tool_result
from farpane.agents.lenient import decode, given, member, milliseconds, string
from farpane.agents.transcripts import Entry, Facts, Message, Notice, Receipt, Record, Reply, Thinking

_BOOKKEEPING = frozenset(
    {
        "agent-name", "api-request", "api-request-blob", "api-request-route", "api-request-shape",
        "atis-latch", "call-started", "declined-call", "file-history-delta", "file-history-snapshot",
        "last-prompt", "mode", "permission-mode", "progress", "tools-used",
    }
)  # fmt: skip
# Most of a transcript's bytes are in these, so they are known by how they begin and never parsed.
_BOOKKEEPING_START = re.compile(rb'\{"type": ?"(?:%s)"' % "|".join(sorted(_BOOKKEEPING)).encode())
_NOTHING = Record()

_INTERRUPTED = Notice("Interrupted")
_IMAGE_LABEL = re.compile(r"\[Image #\d+\] ?")
_MODEL_ID = re.compile(r"claude-([a-z]+)-(\d+)(?:-(\d{1,2}))?(?:-\d{8})?")


def read_record(data: bytes) -> Record | None:
    if _BOOKKEEPING_START.match(data):
        return _NOTHING
    line = decode(LINE, data)
    if line is None:
        return None
    kind, uuid = string(line.type), string(line.uuid) or None
    if kind not in _READERS:
        return Record(id=uuid, known=kind in _BOOKKEEPING)
    try:
        entries = tuple(_READERS[kind](line))
    except RecursionError:  # a tool's input that could just be parsed, but is too deep to print
        return None
    first = entries[0] if entries else None
    by_user = kind == "user" and not any(block.type == "tool_result" for block in _content(line))
    # A local command, such as /model, has no place among the turns.
    prompts = (
        by_user
        and isinstance(first, Message)
        and (first.kind == "prompt" or first.text.startswith("!") or line.turn_position is not None)
    )
    may_follow_rewind = (by_user and first is not _INTERRUPTED) or (kind == "system" and bool(entries))
    return Record(
        entries,
        at=milliseconds(line.timestamp) if entries else None,
        id=uuid,
        parent=(string(line.parent_uuid) or None) if may_follow_rewind else None,
        restarts=prompts and line.parent_uuid is None and member(line.turn_position, "promptIndex") == 1,
        prompts=prompts,
        ends_turn=prompts or first is _INTERRUPTED,
        aside=line.is_sidechain is True,
    )


def _content(line: Line) -> list[Block]:
    return blocks(line.message.content if isinstance(line.message, Body) else string(line.message))


def _user(line: Line) -> list[Entry]:
    content = _content(line)
    if results := [block for block in content if block.type == "tool_result"]:
        said = feedback(results[0], line) or text_of(content)
        entries: list[Entry] = [tool_result(block, line) for block in results]
        return [*entries, *_beside_result(said)]
    if line.is_compact_summary is True:
        return [Notice("Summary of the earlier conversation", detail=text_of(content))]
    if line.is_meta is True:
        return []
    return _said(content, line.origin, typed=line.prompt_source in ("typed", "queued"))


def _beside_result(text: str) -> list[Entry]:
    from_harness = text.startswith(("<system-reminder>", "[Request interrupted", "Tool loaded."))
    return [Message(text, "feedback")] if text.strip() and not from_harness else []


def _said(content: list[Block], origin: object, *, typed: bool) -> list[Entry]:
    """`typed`: these are known to be the user's words, however much they resemble Claude Code's."""
    text, images = text_of(content), images_in(content)
    if command := tags.command(text):
        return [command]
    if not typed:
        if text.startswith("[Request interrupted by user"):
            return [_INTERRUPTED]
        if (report := tags.report(text)) is not None:
            return report
    if member(origin, "kind") not in (None, "human"):
        return [Notice("A message that you did not type", detail=text)]
    text = tags.unwrapped(_IMAGE_LABEL.sub("", text) if images else text)
    return [Message(text, images=images)] if images or text.strip() else []


def _assistant(line: Line) -> list[Entry]:
    if line.is_api_error_message is True:
        return [Notice(text_of(_content(line)) or "API error", "error")]
    entries: list[Entry] = []
    for block in _content(line):
        if block.type == "text" and string(block.text).strip():
            entries.append(Reply(string(block.text)))
        elif block.type == "thinking" and string(block.thinking).strip():
            entries.append(Thinking(string(block.thinking)))
        elif block.type == "tool_use":
            entries.append(tool_call(block))
    body = given(line.message, Body) or Body()
    if body.model == "<synthetic>":  # written by Claude Code itself, to keep the roles alternating
        return [entry for entry in entries if entry != Reply("No response requested.")]
    tokens = sum(given(count, int) or 0 for count in astuple(given(body.usage, Usage) or Usage()))
    model, effort = _model_name(string(body.model)), string(line.effort)
    return [*entries, Facts(model=model or None, effort=effort or None, context_tokens=tokens or None)]


def _attachment(line: Line) -> list[Entry]:
    attachment = line.attachment
    if not isinstance(attachment, Attachment) or attachment.type != "queued_command" or attachment.is_meta:
        return []
    typed = attachment.command_mode == "prompt" and member(attachment.origin, "kind") == "human"
    return _said(blocks(attachment.prompt), attachment.origin, typed=typed)


def _system(line: Line) -> list[Entry]:
    text = string(line.content)
    match line.subtype:
        case "local_command":
            return _said(blocks(text), None, typed=False)
        case "compact_boundary":
            tokens = given(member(line.compact_metadata, "postTokens"), int)
            return [Notice("Conversation compacted"), Facts(context_tokens=tokens)]
        case "stop_hook_summary":
            errors: list[object] = given(line.hook_errors, list) or []
            return [Notice(f"Stop hook: {string(error)}", "warning") for error in errors]
    if not text.strip():
        return []
    notice = Notice(
        text, "error" if line.level == "error" else "warning" if line.level == "warning" else "info"
    )
    if text.startswith("Unknown command: /"):
        return [notice, Receipt(text.split()[2].removesuffix("."), "rejected")]
    return [notice]


def _queue_operation(line: Line) -> list[Entry]:
    text = text_of(blocks(line.content))
    queued = line.operation == "enqueue" and text and not text.startswith("<task-notification>")
    return [Receipt(tags.unwrapped(text), "queued")] if queued else []


def _cost(line: Line) -> list[Entry]:
    cost = line.total_cost_usd
    return [Facts(cost_usd=cost)] if isinstance(cost, int | float) and not isinstance(cost, bool) else []


_READERS: dict[str, Callable[[Line], list[Entry]]] = {
    "user": _user,
    "assistant": _assistant,
    "attachment": _attachment,
    "system": _system,
    "queue-operation": _queue_operation,
    "cost-state": _cost,
    "ai-title": lambda line: [Facts(title=string(line.ai_title) or None)],
    "summary": lambda line: [Facts(title=string(line.summary) or None)],
    "custom-title": lambda line: [Facts(custom_title=string(line.custom_title))],
    "continued-in": lambda _: [Notice("This conversation continues in a background session")],
}


def _model_name(model: str) -> str:
    """As Claude Code shows it: claude-opus-5-6 is Opus 5.6. Any other form is kept."""
    found = _MODEL_ID.fullmatch(model)
    return f"{found[1].title()} {'.'.join(filter(None, found.groups()[1:]))}" if found else model
