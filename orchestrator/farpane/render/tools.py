"""Tool calls: as cards in a conversation, and in full on a permission sheet."""

from farpane.agents.transcripts import Change, Code, Fields, Part, Prose, ToolCall, ToolResult
from farpane.render.clip import INPUT, MESSAGE, OUTPUT, UNLIMITED, Clip
from farpane.render.code import code_block
from farpane.render.diff import Run, change_runs, diff, hunk_runs, stat
from farpane.render.markdown import markdown
from farpane.render.text import escape, first_line, plain, revealed

IMAGE = '<span class="chip">Image</span>'
SUBJECT_LENGTH = 160


def call_detail(call: ToolCall) -> str:
    """Everything that the call asks for, unclipped."""
    clip = Clip(UNLIMITED)
    return "".join(_part(part, clip) for part in call.parts)


def card(call: ToolCall, result: ToolResult | None, clip: Clip) -> str:
    state = result.state if result else "running"
    changed = _changes(call, result)
    body = [_part(part, clip) for part in call.parts if not isinstance(part, Change)]
    if changed:
        body.append(diff(changed, clip))
    # After a change that worked, the output only tells the model so.
    if result and not (changed and state == "done"):
        body.append(_result(result, clip))
    return (
        f'<details class="tool {state}" data-tool="{call.kind}"><summary>'
        f'<span class="name">{_label(call.name)}</span><span class="subject">{_label(call.subject)}</span>'
        f"{stat(changed) if changed else ''}</summary>"
        f'<div class="body">{"".join(body)}{clip.ending()}</div></details>'
    )


def output_block(text: str, clip: Clip) -> str:
    shown = plain(clip.text(text.strip("\n"), OUTPUT))
    return f'<pre class="output">{escape(shown)}</pre>' if shown else ""


def _label(text: str) -> str:
    return escape(revealed(first_line(text, SUBJECT_LENGTH)))


def _changes(call: ToolCall, result: ToolResult | None) -> list[Run]:
    if result and result.hunks:
        return hunk_runs(result.hunks)
    return [run for part in call.parts if isinstance(part, Change) for run in change_runs(part)]


def _result(result: ToolResult, clip: Clip) -> str:
    if result.answers:
        return _part(result.answers, clip)
    if result.stored:
        # The preview's own length would understate the whole, so it is not counted.
        clip.note_preview()
        return output_block(result.output, Clip())
    return output_block(result.output, clip) + IMAGE * result.images


def _part(part: Part, clip: Clip) -> str:
    match part:
        case Code(text, language):
            return code_block(clip.text(text, INPUT), language)
        case Prose(text):
            return f'<div class="prose">{markdown(clip.text(text, MESSAGE))}</div>'
        case Change():
            return diff(change_runs(part), clip)
        case Fields(pairs):
            rows = (
                f"<dt>{escape(revealed(name))}</dt><dd>{escape(revealed(clip.text(value, INPUT)))}</dd>"
                for name, value in pairs
            )
            return f'<dl class="fields">{"".join(rows)}</dl>'
