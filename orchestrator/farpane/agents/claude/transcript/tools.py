"""Claude Code's tools: what each call is about, and how it ended."""

from collections.abc import Mapping

from farpane.agents.claude.transcript.schema import Block, Line, Outcome, blocks, images_in, text_of
from farpane.agents.claude.transcript.tasks import reported_tasks
from farpane.agents.lenient import as_fields, first_string, given, member, question_field, string, task
from farpane.agents.transcripts import (
    Change,
    Code,
    Fields,
    Hunk,
    Part,
    Prose,
    Tasks,
    ToolCall,
    ToolKind,
    ToolResult,
)

# Each tool's kind, and the input that says what it acts on.
_TOOLS: dict[str, tuple[ToolKind, str]] = {
    "Bash": ("shell", "command"),
    "PowerShell": ("shell", "command"),
    "Read": ("read", "file_path"),
    "Edit": ("edit", "file_path"),
    "MultiEdit": ("edit", "file_path"),
    "NotebookEdit": ("edit", "notebook_path"),
    "Write": ("write", "file_path"),
    "Glob": ("search", "pattern"),
    "Grep": ("search", "pattern"),
    "ToolSearch": ("search", "query"),
    "WebFetch": ("web", "url"),
    "WebSearch": ("web", "query"),
    "Agent": ("agent", "description"),
    "Task": ("agent", "description"),
    "TodoWrite": ("tasks", ""),
    "TaskCreate": ("tasks", "subject"),
    "TaskUpdate": ("tasks", "subject"),
    "TaskGet": ("tasks", ""),
    "TaskList": ("tasks", ""),
    "ExitPlanMode": ("plan", "plan"),
    "AskUserQuestion": ("question", "questions"),
}
_REJECTED = "The user doesn't want to proceed with this tool use."
_FEEDBACK_FOLLOWS = "the user said:\n"


def tool_call(block: Block) -> ToolCall:
    name = string(block.name) or "Tool"
    inputs: dict[str, object] = given(block.input, dict) or {}
    kind, about = _TOOLS.get(name, ("other", ""))
    rest = dict(inputs)
    parts = _take_parts(name, kind, rest)
    if rest:  # whatever has no better form is still shown, since it may be what a permission is about
        parts.insert(0 if kind in ("edit", "write") else len(parts), as_fields(rest))
    return ToolCall(string(block.id), name, inputs, kind, _subject(about, inputs), tuple(parts))


def tool_result(block: Block, line: Line) -> ToolResult:
    call, content = string(block.tool_use_id), blocks(block.content)
    output = text_of(content)
    if block.is_error is True:
        if output.startswith(_REJECTED):
            return ToolResult(call, "declined")
        output = output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        return ToolResult(call, "declined" if line.tool_denial_kind else "failed", output)
    outcome = given(line.tool_use_result, Outcome) or Outcome()
    if outcome.is_async:  # its output is instructions to the model
        return ToolResult(call, "done", "Started in the background.")
    stored = None
    if output.startswith("<persisted-output>"):
        header, _, preview = output.removesuffix("</persisted-output>").partition("\n\n")
        stored, output = header.partition("saved to: ")[2].strip(), preview.partition("\n")[2]
    answers: dict[str, object] = given(outcome.answers, dict) or {}
    return ToolResult(
        call,
        "done",
        output,
        hunks=tuple(map(_hunk, given(outcome.structured_patch, list) or ())),
        answers=as_fields(answers) if answers else None,
        images=images_in(content),
        stored=stored,
        tasks=reported_tasks(outcome),
    )


def feedback(block: Block, line: Line) -> str:
    """The reason that the user gave for declining. Older versions keep it only in the output."""
    output = text_of(blocks(block.content)) if block.is_error is True else ""
    said = output.partition(_FEEDBACK_FOLLOWS)[2] if output.startswith(_REJECTED) else ""
    return string(line.user_feedback) or said


def _take_parts(name: str, kind: ToolKind, inputs: dict[str, object]) -> list[Part]:
    """Remove from `inputs` those that have a better form than a field."""

    def has(*keys: str) -> bool:
        return all(isinstance(inputs.get(key), str) for key in keys)

    def take(key: str) -> str:
        return string(inputs.pop(key))

    if kind == "shell" and has("command"):
        return [Code(take("command"), name.lower())]
    if kind == "edit" and has("old_string", "new_string"):
        if inputs.get("replace_all") is False:
            del inputs["replace_all"]
        return [Change(take("old_string"), take("new_string"))]
    if kind == "write" and has("content"):
        return [Change("", take("content"), line=1)]
    if kind == "plan" and has("plan"):
        inputs.pop("planFilePath", None)
        return [Prose(take("plan"))]
    if kind == "agent" and has("prompt"):
        return [Prose(take("prompt"))]
    if kind == "tasks" and (todos := given(inputs.get("todos"), list)):
        del inputs["todos"]
        return [Tasks(tuple(task(member(each, "content"), member(each, "status")) for each in todos))]
    if kind == "question" and (questions := given(inputs.get("questions"), list)):
        del inputs["questions"]
        return [Fields(tuple(map(question_field, questions)))]
    return []


def _subject(about: str, inputs: Mapping[str, object]) -> str:
    value = inputs.get(about)
    if about.endswith("_path"):  # a phone has room for the end of a path, and the card holds all of it
        return "/".join(string(value).split("/")[-2:])
    if about == "plan":
        return string(value).lstrip("# ").partition("\n")[0]
    if about == "questions" and isinstance(value, list) and value:
        return question_field(value[0])[0]
    return string(value) or first_string(inputs)


def _hunk(hunk: object) -> Hunk:
    return Hunk(
        given(member(hunk, "oldStart"), int) or 1,
        given(member(hunk, "newStart"), int) or 1,
        tuple(map(string, given(member(hunk, "lines"), list) or ())),
    )
