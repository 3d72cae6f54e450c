"""Which of the transcript's open calls a dialog is about. Showing the wrong one would mislead an approval."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from farpane.agents.reading import Shown, only_one
from farpane.agents.transcripts import ToolCall
from farpane.terminal.wrapping import squash

_DIFF_ROW = re.compile(r" *\d* ?([+-]?)(.*)")


def asked_call(dialog: Shown, calls: Sequence[ToolCall]) -> ToolCall | None:
    if dialog.kind == "plan":
        fitting = [call for call in calls if call.kind == "plan" and call.parts]
    elif dialog.kind == "permission":
        # With the title out of view, nothing says whether a subagent asks.
        own = (call for call in calls if not dialog.title or bool(call.subagent) == bool(dialog.subagent))
        fitting = [call for call in own if call.kind not in ("agent", "plan") and _fits(dialog, call)]
    else:
        return None
    return only_one(fitting)


def _fits(dialog: Shown, call: ToolCall) -> bool:
    subject = squash(dialog.subject)
    if not subject:
        return False
    if call.kind == "shell":
        command = _input(call, "command")
        return command.endswith(subject) if dialog.clipped else command == subject
    if call.kind in ("edit", "write"):
        name = PurePath(_input(call, "file_path") or _input(call, "notebook_path")).name
        named = re.search(rf"(to|create|overwrite|in){re.escape(name)}\?$", squash(dialog.question or ""))
        return named is not None and _fits_diff(dialog, call)
    # Other tools' inputs are shown whole, unless the dialog is too tall.
    values = (squash(value) for value in call.input.values() if isinstance(value, str))
    return dialog.clipped and any(len(value) > 20 and value[-20:] in subject for value in values)


def _fits_diff(dialog: Shown, call: ToolCall) -> bool:
    rows = [(row[1], squash(row[2])) for text in dialog.subject.split("\n") if (row := _DIFF_ROW.match(text))]
    if call.kind == "write":
        content = _input(call, "content")
        return all(text in content for sign, text in rows if sign != "-" and text.strip(".…⋯"))
    # A row's number or sign may be its text's, where it has wrapped, so compare without either.
    before, after = (_letters("".join(text for sign, text in rows if sign != other)) for other in "+-")
    old, new = (_letters(_input(call, key)) for key in ("old_string", "new_string"))
    if not dialog.clipped:
        return old in before and new in after
    changed = [_letters(text) for sign, text in rows if sign]
    return any(text and (text in old + new or old in text or new in text) for text in changed)


def _letters(text: str) -> str:
    return re.sub(r"[\d+-]", "", text)


def _input(call: ToolCall, key: str) -> str:
    value = call.input.get(key)
    return squash(value) if isinstance(value, str) else ""
