"""A showing as the Dialog that clients get."""

from farpane.agents.reading import Shown
from farpane.agents.transcripts import ToolCall
from farpane.render.code import code_block
from farpane.render.text import escape, revealed
from farpane.render.tools import call_detail
from farpane.wire.dialogs import Dialog

_UNTITLED = {
    "permission": "Permission",
    "question": "Question",
    "plan": "Plan",
    "unknown": "Waiting for you",
}


def sheet(id: str, shown: Shown, call: ToolCall | None) -> Dialog:
    """`call` is what the dialog is about, whole, if the transcript has it."""
    if call:
        # The transcript's own fields say what the lead would.
        lead = shown.lead if call.kind == "shell" and "description" not in call.input else ""
        subject = call_detail(call)
    else:
        lead = shown.lead
        subject = code_block(shown.subject, shown.language) if shown.subject else ""
    return Dialog(
        id=id,
        kind=shown.kind,
        title=shown.title or (call.name if call else _UNTITLED.get(shown.kind, "Choose")),
        options=tuple(choice.option for choice in shown.choices),
        question=shown.question,
        html=_paragraphs(lead) + subject + _paragraphs(shown.notes),
        clipped=shown.clipped and call is None,
        tabs=shown.tabs,
        position=shown.position,
        subagent=shown.subagent or (call.subagent if call else None),
    )


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(revealed(line))}</p>" for line in text.split("\n") if line)
