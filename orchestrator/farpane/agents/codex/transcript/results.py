"""How a call ended, from the output that the model was given. That is text, in a form that varies by tool."""

import re
from typing import Literal, NamedTuple

from farpane.agents.lenient import given, listed, member, parsed, string
from farpane.agents.transcripts import Fields, ToolResult

State = Literal["done", "failed", "declined", "running"]

_PREAMBLE = re.compile(
    r"(?:(?:Script |Chunk ID|Wall time|Process |Exit code|Original token count|Total output lines).*\n)+"
    r"Output:\n"
)
_EXIT_CODE = re.compile(r"(?:Exit code:|exited with code) (-?\d{1,10})")
_RUNNING = re.compile(r"^(?:Script|Process) running", re.MULTILINE)
_DECLINED = re.compile(r"(?:Wall time.*\n)?aborted(?: by user.*)?|(?:Script error:\n)?[\w ]*rejected by user")
_FAILED = (
    "apply_patch verification failed",
    "exec_command failed",
    "failed to parse function",
    "unsupported ",
)


class _Piece(NamedTuple):
    state: State
    text: str


def output_result(call: str, output: object) -> ToolResult:
    """`output` is a text, or a list of texts and images."""
    parts = listed(output)
    texts = [string(member(part, "text")) for part in parts] or [string(output)]
    if texts[0].startswith('{"answers"') and (answers := _answers(texts[0])):
        return ToolResult(call, "done", answers=answers)
    pieces = list(map(_piece, texts))
    states = {piece.state for piece in pieces}
    gravest: tuple[State, ...] = ("declined", "running", "failed")
    return ToolResult(
        call,
        next((state for state in gravest if state in states), "done"),
        "\n".join(piece.text for piece in pieces if piece.text),
        images=sum(member(part, "type") == "input_image" for part in parts),
    )


def with_exit_code(output: str, code: int | None) -> str:
    return f"Exit code {code}\n{output}" if code else output


def _piece(text: str) -> _Piece:
    if _DECLINED.fullmatch(text):
        return _Piece("declined", "")
    if preamble := _PREAMBLE.match(text):
        code = _EXIT_CODE.search(preamble[0])
        rest = text[preamble.end() :]
        if text.startswith("Script failed"):
            return _Piece("failed", rest)
        return _ran(rest, int(code[1]) if code else None, is_running=bool(_RUNNING.search(preamble[0])))
    report = parsed(text) if text.startswith("{") else None
    if report == {}:  # all that a patch returns to a script
        return _Piece("done", "")
    # A command's report to a script, or to the model in older versions.
    if member(report, "wall_time_seconds") is not None or member(report, "metadata", "exit_code") is not None:
        exit_code = given(member(report, "exit_code") or member(report, "metadata", "exit_code"), int)
        is_running = member(report, "session_id") is not None
        return _ran(string(member(report, "output")), exit_code, is_running=is_running)
    return _Piece("failed" if text.startswith(_FAILED) else "done", text)


def _ran(output: str, code: int | None, *, is_running: bool) -> _Piece:
    return _Piece("running" if is_running else "failed" if code else "done", with_exit_code(output, code))


def _answers(text: str) -> Fields | None:
    answers: dict[str, object] = given(member(parsed(text), "answers"), dict) or {}
    pairs = tuple(
        (id, "\n".join(map(string, listed(member(each, "answers"))))) for id, each in answers.items()
    )
    return Fields(pairs) if pairs else None
