"""Codex's tools: what each call is about.

A call made from a script has no id of its own, and the item that reports its end has one found nowhere
else. The two are paired by an alias made from the command, or from the names of the patched files.
"""

import re
import shlex
from collections.abc import Mapping
from pathlib import PurePath

from msgspec.structs import replace

from farpane.agents.codex.transcript.patches import patch_alias, patch_parts, read_patch
from farpane.agents.codex.transcript.script import invocations
from farpane.agents.lenient import as_fields, first_string, listed, member, question_field, string, task
from farpane.agents.transcripts import Code, Fields, Part, Prose, Tasks, ToolCall, ToolKind

# A proposed plan is a call that waits for the next turn to begin, so all can share an id.
PLAN = "plan"

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_KINDS: dict[str, ToolKind] = {"view_image": "read", "web__run": "web", "spawn_agent": "agent"}
# These come again as messages.
_REPEATED = ("request_user_input_async", "send_message_to_user_async")
# How long to wait and how much to keep say nothing about what a command does.
_PACING = ("yield_time_ms", "max_output_tokens", "timeout_ms")
# Codex applies this itself, and asks about it as a patch.
_PATCH_COMMAND = re.compile(r"apply_patch <<'(\w+)'\n(.*)\n\1\s*", re.DOTALL)


def tool_calls(id: str, name: str, argument: object) -> list[ToolCall]:
    """`argument` is an object, or the text that a free-form tool takes."""
    if name == "exec" and isinstance(argument, str):
        return _script(id, argument)
    if name in _REPEATED:
        return []
    call = _call(id, name, argument)
    return [replace(call, alias=id) if call.alias else call]  # its item has its id


def plan_call(text: str) -> ToolCall:
    return ToolCall(
        PLAN, "Plan", {"plan": text}, "plan", text.lstrip("# \n").partition("\n")[0], (Prose(text),)
    )


def command_of(command: object) -> str:
    """A command as it was written, from that or from the words that it is run as."""
    words = [string(word) for word in listed(command)]
    if len(words) == 3 and words[1] in ("-lc", "-c") and PurePath(words[0]).name in ("bash", "zsh", "sh"):
        return words[2]
    return string(command) or shlex.join(words)


def command_alias(command: str) -> str:
    return f"shell {command}"


def _script(id: str, source: str) -> list[ToolCall]:
    calls = [_call(id, *invocation) for invocation in invocations(source)]
    # Calls with the same alias, or with none, could not be given a result each.
    if calls and len({call.alias for call in calls}) == len(calls):
        return calls
    subject = ", ".join(call.subject or call.name for call in calls) or source.strip()
    return [ToolCall(id, "Script", {"script": source}, "other", subject, (Code(source, "javascript"),))]


def _call(id: str, name: str, argument: object) -> ToolCall:
    inputs = argument if isinstance(argument, dict) else {"input": argument}
    if name == "apply_patch":
        text = string(inputs.get("input"))
        return _patch(id, text, inputs) or ToolCall(id, "Patch", inputs, parts=(Code(text, "diff"),))
    if name in _SHELLS:
        return _shell(id, inputs)
    if name == "request_user_input" and (
        asked := tuple(map(question_field, listed(inputs.get("questions"))))
    ):
        return ToolCall(id, "Question", inputs, "question", asked[0][0], (Fields(asked),))
    if name == "update_plan" and (steps := listed(inputs.get("plan"))):
        tasks = Tasks(tuple(task(member(step, "step"), member(step, "status")) for step in steps))
        return ToolCall(id, "Steps", inputs, "tasks", parts=(tasks, *_rest(inputs, "plan")))
    return ToolCall(
        id, name or "Tool", inputs, _KINDS.get(name, "other"), first_string(inputs), _rest(inputs)
    )


def _shell(id: str, inputs: Mapping[str, object]) -> ToolCall:
    key = "cmd" if "cmd" in inputs else "command"
    words, command = listed(inputs.get(key)), command_of(inputs.get(key))
    rest = _rest(inputs, key, *_PACING)
    heredoc = _PATCH_COMMAND.fullmatch(command)
    text = heredoc[2] if heredoc else string(words[-1]) if words[:-1] == ["apply_patch"] else ""
    if patch := _patch(id, text, inputs):
        return replace(patch, parts=(*rest, *patch.parts))
    parts = (Code(command, "bash"), *rest)
    return ToolCall(id, "Shell", inputs, "shell", command, parts, alias=command_alias(command))


def _patch(id: str, text: str, inputs: Mapping[str, object]) -> ToolCall | None:
    if not (files := read_patch(text)):
        return None
    paths = [file.path for file in files]
    kind: ToolKind = "write" if all(file.action == "Add" for file in files) else "edit"
    subject = ", ".join(PurePath(path).name for path in paths)
    return ToolCall(id, "Patch", inputs, kind, subject, tuple(patch_parts(files)), alias=patch_alias(paths))


def _rest(inputs: Mapping[str, object], *shown: str) -> tuple[Part, ...]:
    """Whatever has no better form is still shown, since it may be what a permission is about."""
    rest = {name: value for name, value in inputs.items() if name not in shown}
    return (as_fields(rest),) if rest else ()
