"""What each type of completed item means."""

import re

from farpane.agents.codex.transcript.calls import command_alias, command_of, plan_call
from farpane.agents.codex.transcript.patches import patch_alias, reported_hunks
from farpane.agents.codex.transcript.results import State, with_exit_code
from farpane.agents.codex.transcript.schema import Item
from farpane.agents.lenient import given, listed, member, parsed, string
from farpane.agents.transcripts import Entry, Message, Notice, Reply, Thinking, ToolResult

COMPACTED = Notice("Conversation compacted")

# Each of these repeats a call or a message that is shown, or is addressed to the model.
_HIDDEN = (
    "CollabAgentToolCall", "DynamicToolCall", "EnteredReviewMode", "ExitedReviewMode", "Extension",
    "HookPrompt", "ImageGeneration", "ImageView", "McpToolCall", "SubAgentActivity", "WebSearch",
)  # fmt: skip
_IMAGE_LABEL = re.compile(r"\[Image #\d+\] ?")
_ANSWERS = re.compile(r"<(send_user_message_question_reply)>(.*)</\1>", re.DOTALL)


def item_entries(item: Item) -> list[Entry]:
    match item.type:
        case "UserMessage":
            images = sum(member(part, "type") in ("image", "local_image") for part in listed(item.content))
            return said(_text(item), images)
        case "AgentMessage":
            return prose(Reply, _text(item))
        case "Reasoning":
            sections = listed(item.summary_text) or listed(item.raw_content)
            return prose(Thinking, "\n\n".join(map(string, sections)))
        case "Plan":
            return [plan_call(string(item.text))]
        case "CommandExecution":
            return _command(item)
        case "FileChange":
            changes: dict[str, object] = given(item.changes, dict) or {}
            hunks = reported_hunks(changes) if _state(item) == "done" else ()
            names = string(item.id), patch_alias(changes)
            return [ToolResult(name, _state(item), string(item.stderr), hunks) for name in names]
        case "ContextCompaction":
            return [COMPACTED]
    unknown = f"An entry in an unknown format ({string(item.type)[:60] or 'unnamed'}) is not shown."
    return [] if item.type in _HIDDEN else [Notice(unknown, "warning")]


def said(text: str, images: int) -> list[Entry]:
    if (wrapped := _ANSWERS.fullmatch(text)) and (answers := listed(parsed(wrapped[2]))):
        return [Message("\n".join(string(member(each, "answer")) for each in answers), "feedback")]
    text = _IMAGE_LABEL.sub("", text) if images else text
    return [Message(text, images=images)] if images or text.strip() else []


def prose(kind: type[Reply | Thinking], text: str) -> list[Entry]:
    return [kind(text)] if text.strip() else []


def _text(item: Item) -> str:
    return "".join(string(member(part, "text")) for part in listed(item.content))


def _state(item: Item) -> State:
    match item.status:
        case "failed":
            return "failed"
        case "declined":
            return "declined"
    return "done"


def _command(item: Item) -> list[Entry]:
    command = command_of(item.command)
    output = with_exit_code(string(item.aggregated_output), given(item.exit_code, int))
    if item.source == "user_shell":
        return [Message(f"!{command}", "command"), *([Notice("", output=output)] if output.strip() else [])]
    return [ToolResult(name, _state(item), output) for name in (string(item.id), command_alias(command))]
