"""A change as a sentence for the model, and as the coloured diff that an MCP Apps host shows."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from mcp.server.apps import APP_MIME_TYPE
from mcp.server.mcpserver.resources import FunctionResource

from farpane.agents.transcripts import Change
from farpane.projects.excerpts import excerpt, lines_of
from farpane.projects.project import as_text
from farpane.render.diff import Line, Run, change_runs, highlighted_diff, stat
from farpane.render.text import escape, revealed

URI = "ui://farpane/diff.html"
TOOL_META = {"ui": {"resourceUri": URI}}
CONTEXT = 3  # unchanged lines on each side of a change


class Shown(NamedTuple):
    text: str
    html: str


def resource() -> FunctionResource:
    page = files("farpane") / "static" / "widget.html"
    return FunctionResource(uri=URI, name="diff", mime_type=APP_MIME_TYPE, fn=lambda: page.read_text("utf-8"))


def shown(verb: str, path: Path, old: bytes, new: bytes) -> Shown:
    name = as_text(str(path))
    runs = _runs(lines_of(old), lines_of(new))
    added, deleted = (sum(len(run.texts) for run in runs if run.style == style) for style in ("add", "del"))
    html = f"<header>{verb} <b>{escape(revealed(name))}</b>{stat(runs)}</header>"
    if added or deleted:
        page = excerpt(name, _lines(runs), 0, highlighted_diff)
        html += page.html + ('<p class="cut">The rest is not shown.</p>' if page.next else "")
    return Shown(f"{verb} {name}: +{added} -{deleted} lines.", html)


def _runs(old: list[str], new: list[str]) -> list[Run]:
    """Only the stretch that differs is matched, so a small edit to a long file stays small."""
    head = _in_common(old, new)
    tail = _in_common(old[head:][::-1], new[head:][::-1])
    start, spare = max(head - CONTEXT, 0), max(tail - CONTEXT, 0)
    before, after = ("".join(f"{line}\n" for line in side[start : len(side) - spare]) for side in (old, new))
    return change_runs(Change(old=before, new=after, line=start + 1))


def _in_common(old: list[str], new: list[str]) -> int:
    differences = (n for n, (before, after) in enumerate(zip(old, new, strict=False)) if before != after)
    return next(differences, min(len(old), len(new)))


def _lines(runs: Sequence[Run]) -> Iterator[Line]:
    for style, first, texts in runs:
        lines = [Line(style, number, text) for number, text in enumerate(texts, first or 1)]
        if style == "same" and len(lines) > 2 * CONTEXT + 1:
            lines[CONTEXT:-CONTEXT] = [Line("hunk", None, "⋯")]
        yield from lines
