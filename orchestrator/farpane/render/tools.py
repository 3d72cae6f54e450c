"""Tool calls: as cards in a conversation, and in full on a permission sheet."""

import html

from farpane.agents.transcripts import Change, Code, Fields, Part, Prose, Tasks, ToolCall, ToolResult
from farpane.render.clip import INPUT, MESSAGE, OUTPUT, UNLIMITED, Clip
from farpane.render.code import code_block
from farpane.render.diff import Run, change_runs, diff, hunk_runs, stat
from farpane.render.markdown import markdown
from farpane.render.media import RUN, Place, gallery, recorded_images
from farpane.render.text import escape, first_line, plain, revealed

SUBJECT_LENGTH = 160


def call_detail(call: ToolCall) -> str:
    """Everything that the call asks for, unclipped."""
    clip = Clip(UNLIMITED)
    return "".join(_part(part, clip) for part in call.parts)


def card(call: ToolCall, result: ToolResult | None, place: Place, clip: Clip) -> str:
    state = result.state if result else "running"
    if call.kind == "tasks" and (tasks := _checklist(call, result)):
        return _tasks_card(call, state, tasks, clip)
    changed = _changes(call, result)
    body = [_part(part, clip) for part in call.parts if not isinstance(part, Change)]
    if changed:
        body.append(diff(changed, clip))
    if call.kind == "agent" and state != "declined":
        run = html.escape(place.conversation + RUN + call.id)
        body.append(f'<div class="run" data-conversation="{run}"></div>')
    # After a change that worked, the output only tells the model so.
    if result and not (changed and state == "done"):
        body.append(_result(result, clip))
    return (
        f'<details class="tool {state}" data-tool="{call.kind}"><summary>'
        f'<span class="name">{_label(call.name)}</span><span class="subject">{_label(call.subject)}</span>'
        f"{stat(changed) if changed else ''}</summary>"
        f'<div class="body">{"".join(body)}{clip.ending()}</div></details>'
        f"{gallery(recorded_images(place, result.images if result else 0))}"
    )


def output_block(text: str, clip: Clip) -> str:
    shown = plain(clip.text(text.strip("\n"), OUTPUT))
    return f'<pre class="output">{escape(shown)}</pre>' if shown else ""


def _checklist(call: ToolCall, result: ToolResult | None) -> Tasks | None:
    if result and result.state != "done":
        return None
    return (result and result.tasks) or next((part for part in call.parts if isinstance(part, Tasks)), None)


def _tasks_card(call: ToolCall, state: str, checklist: Tasks, clip: Clip) -> str:
    tasks = checklist.tasks
    progress = f"{sum(task.state == 'done' for task in tasks)} of {len(tasks)} done" if tasks[1:] else ""
    return (
        f'<details class="tool {state}" data-tool="tasks" open><summary>'
        f'<span class="name">{_label(call.name)}</span><span class="subject">{progress}</span></summary>'
        f'<div class="body">{_part(checklist, clip)}</div></details>'
    )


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
    return output_block(result.output, clip)


def _part(part: Part, clip: Clip) -> str:
    match part:
        case Code(text, language):
            return code_block(clip.text(text, INPUT), language)
        case Prose(text):
            return f'<div class="prose">{markdown(clip.text(text, MESSAGE))}</div>'
        case Change():
            return diff(change_runs(part), clip)
        case Tasks(tasks):
            styles = {"pending": "task", "active": "task active", "done": "task done"}
            items = (f'<li class="{styles[task.state]}">{_label(task.text)}</li>' for task in tasks)
            return f'<ul class="tasks">{"".join(items)}</ul>'
        case Fields(pairs):
            rows = (
                f"<dt>{escape(revealed(name.replace('_', ' ')))}</dt>"
                f"<dd>{escape(revealed(clip.text(value, INPUT)))}</dd>"
                for name, value in pairs
            )
            return f'<dl class="fields">{"".join(rows)}</dl>'
