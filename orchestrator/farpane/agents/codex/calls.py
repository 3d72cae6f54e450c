"""Which of the rollout's open calls a dialog is about."""

from collections.abc import Sequence

from farpane.agents.reading import Shown, only_one
from farpane.agents.transcripts import Code, ToolCall
from farpane.terminal.wrapping import squash


def asked_call(dialog: Shown, calls: Sequence[ToolCall]) -> ToolCall | None:
    if dialog.kind == "plan":
        return only_one([call for call in calls if call.kind == "plan"])
    return only_one([call for call in calls if dialog.kind == "permission" and _fits(dialog, call)])


def _fits(dialog: Shown, call: ToolCall) -> bool:
    if subject := squash(dialog.subject):
        commands = (squash(part.text) for part in call.parts if isinstance(part, Code))
        return call.kind == "shell" and any(
            command.startswith(subject) if dialog.clipped else command == subject for command in commands
        )
    # A patch's dialog names only its files.
    name = squash(call.subject.split(",")[0].rpartition("/")[2])
    return call.kind in ("edit", "write") and name in squash(dialog.lead)
