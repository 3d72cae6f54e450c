"""What each type of line means, as of Codex 0.177.4.

A rollout tells everything twice: in `event_msg` lines for the user, and in `response_item` lines for the
model, with injected context among them. Messages are taken from the first. Tool calls are taken from the
second, which alone has them while they wait. In the older format an event is a bare `user_message`,
`agent_message` and so on; in the newer it is an `item_completed`.
"""

import re

from farpane.agents.codex.transcript.calls import PLAN, tool_calls
from farpane.agents.codex.transcript.items import COMPACTED, item_entries, prose, said
from farpane.agents.codex.transcript.patches import reported_hunks
from farpane.agents.codex.transcript.results import output_result
from farpane.agents.codex.transcript.schema import LINE, Item, Payload
from farpane.agents.lenient import decode, given, listed, member, milliseconds, parsed, string
from farpane.agents.transcripts import (
    Entry,
    Facts,
    Fields,
    Message,
    Notice,
    Record,
    Reply,
    Shown,
    Thinking,
    ToolResult,
)

_BOOKKEEPING = (
    "session_meta",
    "world_state",
    "compacted",
    "token_usage_record",
    "inter_agent_communication_metadata",
)
_UNSHOWN_RESPONSES = (
    "additional_tools",
    "reasoning",
    "tool_search_call",
    "tool_search_output",
    "compaction",
    "agent_message",
)
_TURN_STARTS = ("task_started", "turn_started")
_INJECTED = re.compile(r"\s*<(environment_context|user_instructions)>.*</\1>\s*", re.DOTALL)


def read_record(data: bytes) -> Record | None:
    line = decode(LINE, data)
    if line is None:
        return None
    payload = given(line.payload, Payload) or Payload()
    try:
        entries = _entries(line.type, payload)
    except RecursionError:  # a tool's input that could just be parsed, but is too deep to print
        return None
    if not entries:
        undoes = given(payload.num_turns, int) if payload.type == "thread_rolled_back" else None
        return Record(undoes=max(0, undoes or 0), known=False if entries is None else None)
    prompts = isinstance(entries[0], Message) and entries[0].kind == "prompt"
    # A command can outlast its turn and a plan is approved after it, so calls stay open until the next.
    # The oldest rollouts mark that by its prompt alone; in newer ones a prompt may be steering.
    ends_turn = payload.type in (*_TURN_STARTS, "turn_aborted", "user_message")
    return Record(
        tuple(entries),
        at=milliseconds(line.timestamp),
        prompts=prompts,
        ends_turn=ends_turn,
        known=any(isinstance(entry, Shown) for entry in entries) or None,
    )


def _entries(kind: object, payload: Payload) -> list[Entry] | None:
    """None for a type that we do not know."""
    match kind:
        case "event_msg":
            entries = _event(payload)
            return _older_event(payload) if entries is None else entries
        case "response_item":
            return _response(payload)
        case "turn_context":
            return [Facts(model=string(payload.model) or None, effort=string(payload.effort) or None)]
        case "retained_context":
            return _answers(payload) if payload.type == "verified_answer" else []
    return [] if kind in _BOOKKEEPING else None


def _event(payload: Payload) -> list[Entry] | None:
    match payload.type:
        case "item_completed":
            return item_entries(given(payload.item, Item) or Item())
        case "task_started" | "turn_started":
            return [ToolResult(PLAN, "done"), Facts(context_window=given(payload.model_context_window, int))]
        case "task_complete" | "turn_complete":
            return [_error(member(payload.error, "message"))] if payload.error else []
        case "turn_aborted":
            return [Notice("Interrupted")]
        case "token_count":
            tokens = given(member(payload.info, "last_token_usage", "total_tokens"), int)
            window = given(member(payload.info, "model_context_window"), int)
            return [Facts(context_tokens=tokens, context_window=window)]
        case "thread_settings_applied":
            model, effort = (member(payload.thread_settings, name) for name in ("model", "reasoning_effort"))
            return [Facts(model=given(model, str), effort=given(effort, str))]
    return None


def _older_event(payload: Payload) -> list[Entry] | None:
    text = string(payload.message)
    match payload.type:
        case "user_message":
            is_injected = payload.kind not in (None, "plain") or _INJECTED.fullmatch(text)
            return (
                [] if is_injected else said(text, len(listed(payload.images) + listed(payload.local_images)))
            )
        case "agent_message":
            return prose(Reply, text)
        case "agent_reasoning" | "agent_reasoning_raw_content":
            return prose(Thinking, string(payload.text))
        case "patch_apply_end":
            hunks = reported_hunks(given(payload.changes, dict) or {})
            return (
                [ToolResult(string(payload.call_id), "done", hunks=hunks)] if payload.success is True else []
            )
        case "context_compacted":
            return [COMPACTED]
        case "error":
            return [_error(text)]
        case "thread_rolled_back":
            return []
    return None


def _response(payload: Payload) -> list[Entry] | None:
    call, name = string(payload.call_id), string(payload.name)
    match payload.type:
        case "function_call":
            return [*tool_calls(call, name, parsed(string(payload.arguments)) or payload.arguments)]
        case "custom_tool_call":
            return [*tool_calls(call, name, payload.input)]
        case "local_shell_call":
            return [*tool_calls(call, "shell", {"command": member(payload.action, "command")})]
        case "function_call_output" | "custom_tool_call_output":
            return [output_result(call, payload.output)]
        case "web_search_call":
            sought = string(member(payload.action, "query") or member(payload.action, "url"))
            return [Notice(f"Searched the web: {sought}" if sought else "Searched the web")]
        case "message":
            # A reply with nothing that we know near it was told to the user in some other format.
            return None if payload.role == "assistant" else []
    return [] if payload.type in _UNSHOWN_RESPONSES else None


def _answers(payload: Payload) -> list[Entry]:
    """These come just before the tool's output, which names the questions only by id."""
    pairs = tuple(
        (string(member(each, "question")).partition("\n")[0], string(member(each, "answer")))
        for each in listed(payload.questions)
    )
    return [ToolResult(string(payload.call_id), "done", answers=Fields(pairs))] if pairs else []


def _error(message: object) -> Notice:
    """An API's refusal is passed on as the JSON that it came in."""
    text = string(member(parsed(string(message)), "error", "message")) or string(message)
    return Notice(text or "The turn failed.", "error")
