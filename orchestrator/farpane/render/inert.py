"""markdown-it, set up so that its output can do nothing but be read."""

import html
import re
from collections.abc import Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from farpane.render.code import code_block
from farpane.render.text import escape
from farpane.sniffing import named_as_media

SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_NOT_A_PATH = re.compile(r"[\w+.-]+:|//")
_CHECKBOX = re.compile(r"\[([ xX])\] +")


def inert_parser() -> MarkdownIt:
    # This preset keeps raw HTML as text. Agents write for a terminal, where a newline is a new line.
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}, renderer_cls=_Renderer)
    parser.core.ruler.before("inline", "tasks", _mark_tasks)
    return parser


def _mark_tasks(state: StateCore) -> None:
    for item, paragraph, text in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        opens_item = item.type == "list_item_open" and paragraph.type == "paragraph_open"
        if opens_item and (box := _CHECKBOX.match(text.content)):
            item.attrSet("class", "task" if box[1] == " " else "task done")
            text.content = text.content[box.end() :]


def _note_media(address: object, env: EnvType) -> None:
    path = unquote(str(address))
    if named_as_media(path) and not _NOT_A_PATH.match(path):
        env["media"].append(path)


def _anchor(address: object) -> str:
    """The opening tag, or nothing: a link to a file or to this server is left as its text."""
    href = html.escape(str(address))
    return f'<a href="{href}" target="_blank" rel="noopener noreferrer">' if SAFE_LINK.match(href) else ""


class _Renderer(RendererHTML):
    """Each method renders the token of its name."""

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return code_block(tokens[idx].content, next(iter(tokens[idx].info.split()), None))

    code_block = fence

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        _note_media(tokens[idx].attrs["href"], env)
        env["anchor"] = anchor = _anchor(tokens[idx].attrs["href"])
        return anchor

    def link_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</a>" if env.pop("anchor", "") else ""

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        _note_media(tokens[idx].attrs["src"], env)
        label = escape(tokens[idx].content or "image")
        anchor = "" if env.get("anchor") else _anchor(tokens[idx].attrs["src"])
        return f"{anchor}{label}</a>" if anchor else label

    def table_open(self, *_: object) -> str:
        return '<div class="table"><table>'

    def table_close(self, *_: object) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        cell = tokens[idx]
        alignment = str(cell.attrs.get("style", "")).removeprefix("text-align:")
        return f'<{cell.tag} class="{alignment}">' if alignment else f"<{cell.tag}>"

    th_open = td_open
