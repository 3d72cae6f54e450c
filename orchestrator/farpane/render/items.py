"""Entries as the HTML of items."""

from collections.abc import Sequence

from farpane.agents.transcripts import (
    Code,
    Message,
    Notice,
    Prose,
    Reply,
    Shown,
    Thinking,
    ToolCall,
    ToolResult,
)
from farpane.render.clip import INPUT, MESSAGE, WHOLE, Clip
from farpane.render.code import MAX_HIGHLIGHTED, code_block
from farpane.render.markdown import markdown
from farpane.render.media import (
    MAX_SHOWN,
    Attached,
    Place,
    attachment,
    gallery,
    project_media,
    recorded_images,
)
from farpane.render.text import escape, plain, revealed
from farpane.render.tools import card, output_block
from farpane.wire.conversations import ItemKind

# What rendering takes, in microseconds. Pages are sized by these rather than by a clock.
_PER_ITEM = 50
_PER_MARKDOWN_CHARACTER = 0.35
_PER_CODE_CHARACTER = 1.4

_COMMON_LANGUAGES = ("python", "bash", "typescript", "javascript", "json")


def render(
    entry: Shown,
    result: ToolResult | None = None,
    *,
    place: Place,
    attached: Sequence[Attached] = (),
    whole: bool = False,
) -> tuple[ItemKind, str]:
    clip = Clip(WHOLE if whole else None)
    match entry:
        case Message():
            media = gallery([*recorded_images(place, entry.images), *map(attachment, attached)])
            return "user", media + _message(entry, clip)
        case Reply(text):
            return "assistant", _reply(text, place, clip)
        case Thinking(text):
            return "thinking", f'<details class="thinking">{_folded("Thinking", text, clip)}</details>'
        case Notice():
            return "notice", _notice(entry, clip)
        case ToolCall():
            return "tool", card(entry, result, place, clip)


def cost(entry: Shown) -> float:
    """About how many microseconds `render` will take."""
    match entry:
        case Reply(text) | Thinking(text) | Notice(detail=text):
            return _PER_ITEM + _markdown_cost(text)
        case ToolCall(parts=parts):
            prose = sum(_markdown_cost(part.markdown) for part in parts if isinstance(part, Prose))
            code = sum(min(len(part.text), INPUT.characters) for part in parts if isinstance(part, Code))
            return 2 * _PER_ITEM + prose + code * _PER_CODE_CHARACTER
        case Message(text):
            return _PER_ITEM + min(len(text), MESSAGE.characters) / 50


def warm_up() -> None:
    """Load what the first page would otherwise wait for."""
    markdown("# a\n\n- *b* `c` [d](https://e)\n\n|f|\n|-|\n|g|")
    for language in _COMMON_LANGUAGES:
        code_block('if a(1): "b" # c', language)


def _markdown_cost(text: str) -> float:
    pieces = text[: MESSAGE.characters].split("```")
    code = sum(len(piece) for piece in pieces[1::2] if len(piece) <= MAX_HIGHLIGHTED)
    return sum(map(len, pieces[::2])) * _PER_MARKDOWN_CHARACTER + code * _PER_CODE_CHARACTER


def _prose(text: str, clip: Clip) -> str:
    return markdown(clip.text(text, MESSAGE)) + clip.ending()


def _reply(text: str, place: Place, clip: Clip) -> str:
    linked: list[str] = []
    prose = markdown(clip.text(text, MESSAGE), linked) + clip.ending()
    paths = list(dict.fromkeys(linked))[:MAX_SHOWN]
    return prose + gallery(project_media(path, conversation=place.conversation) for path in paths)


def _folded(summary: str, text: str, clip: Clip) -> str:
    return f"<summary>{summary}</summary>{_prose(text, clip)}"


def _message(message: Message, clip: Clip) -> str:
    text = clip.text(message.text, MESSAGE)
    if message.kind == "command":
        return f'<div class="text command">{escape(revealed(text))}</div>{clip.ending()}'
    return f'<div class="text">{escape(plain(text))}</div>{clip.ending()}' if text else ""


def _notice(notice: Notice, clip: Clip) -> str:
    text = escape(plain(clip.text(notice.text, INPUT)))
    if notice.detail:
        body = f"<details>{_folded(text, notice.detail, clip)}</details>"
    else:
        body = text + output_block(notice.output, clip) + clip.ending()
    level = "" if notice.level == "info" else f" {notice.level}"
    return f'<div class="notice{level}">{body}</div>'
