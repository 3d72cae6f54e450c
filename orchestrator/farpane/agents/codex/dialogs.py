"""Codex's dialogs: a bold title, a body, a numbered list and a hint, in place of the composer."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from farpane.agents.composer import typed_text
from farpane.agents.reading import Choice, Shown, scroll_choices
from farpane.terminal.lists import Entry, Layout, Listing, find_list, read_list
from farpane.terminal.screen import PLAIN, Line
from farpane.terminal.wrapping import reflow, unwrap
from farpane.wire.dialogs import DialogKind, Effect, Option

_RULE = re.compile(r"  ─{8,}$")
_SHORTCUT = re.compile(r" \((\w|esc)\)$")
_COUNTER = re.compile(r" *Question (\d+)/(\d+)")
_CUT = re.compile(r" *\[… \d+ lines?\]")
_FLOATING = re.compile(r"› \d+\. ")
_VERDICT = re.compile(r"[✔✗] You ")
_TRUST = re.compile(r"Trust this \w+\?|Do you trust[^?]*\?")
_OWN_WORDS = ("None of the above", "Other")


def read_dialog(lines: Sequence[Line], columns: int) -> tuple[Shown, int] | None:
    """The dialog at the foot of `lines`, and its first row."""
    lines, notes = _without_notes(lines, columns)
    extent = find_list(lines)
    if extent is None or not extent.numbered:
        return None
    foot = [line for line in lines[extent.end :] if line.text]
    hint = " ".join(line.words for line in foot)
    # A message of the user's that begins "1. " looks the same, but has the conversation after it.
    if any(not line.indent and line.text != "↓" for line in foot) or not re.search(
        r"(?i)\b(enter|esc)\b", hint
    ):
        return None
    edge = columns - 2
    listing = read_list(lines, extent, Layout(edge, None, described="to confirm" not in hint))
    top = _top(lines, extent.start, asks="submit" in hint)
    more_above = any(line.text == "↑" for line in lines[top : extent.start])
    listing = replace(listing, above=0 if more_above else None, below=0 if hint.startswith("↓") else None)
    shown = _shown([line for line in lines[top : extent.start] if line.text != "↑"], listing, hint, edge)
    # Nothing else tells one approval from an identical one that takes its place at once.
    verdicts = [str(extent.start - row) for row, line in enumerate(lines[:top]) if _VERDICT.match(line.text)]
    shown = replace(shown, context=" ".join(verdicts) if shown.kind == "permission" else "")
    return _with_choices(shown, listing, notes), top


def read_floating(lines: Sequence[Line], columns: int) -> tuple[Shown, range] | None:
    """A confirmation drawn over the conversation. No reply can be drawn in reverse video."""
    for row, line in enumerate(lines):
        if (pointer := _FLOATING.search(line.text)) and line.styles[pointer.start()].reverse:
            margin = pointer.start() + 2
            cropped = [_blank(each, margin) for each in lines]
            cropped[row] = line.cut(pointer.start())
            end = next((at for at in range(row, len(lines)) if "esc" in cropped[at].text), row) + 1
            if found := read_dialog(cropped[:end], columns - 2 * pointer.start()):
                return found[0], range(found[1], end)
    return None


def _blank(line: Line, margin: int) -> Line:
    inner = line.cut(margin)
    return Line(f"  {inner.text}".rstrip(), (PLAIN, PLAIN, *inner.styles))


def _without_notes(lines: Sequence[Line], columns: int) -> tuple[Sequence[Line], str | None]:
    """A question's notes are a field between two rules, below its list."""
    rules = [row for row, line in enumerate(lines) if _RULE.match(line.text)][-2:]
    if len(rules) < 2 or not lines[rules[0] + 1].text.startswith("  ›") or find_list(lines[rules[1] :]):
        return lines, None
    typed = ["    " + typed_text(line.cut(4)) for line in lines[rules[0] + 1 : rules[1]]]
    return [*lines[: rules[0]], *lines[rules[1] + 1 :]], reflow(typed, columns - 2, margin=4).strip()


def _top(lines: Sequence[Line], end: int, *, asks: bool) -> int:
    """The title's row: the nearest bold paragraph, or for a question the nearest of any kind."""
    starts = []
    alone = True  # a start-up dialog has the screen to itself
    for row in reversed(range(end)):
        line = lines[row]
        if line.text and not line.indent and line.text != "↑":
            alone = False
            break
        if line.text and (row == 0 or not lines[row - 1].text):
            if asks or all(style.bold for letter, style in line.letters() if letter != " "):
                return row
            starts.append(row)
    # With no styles to go by.
    titles = (row for row in starts if lines[row].words.startswith(("Would you like", "Do you want")))
    return next(titles, starts[-alone] if starts else end)


def _shown(rows: Sequence[Line], listing: Listing, hint: str, edge: int) -> Shown:
    counter = _COUNTER.match(rows[0].text) if rows else None
    rows = rows[1:] if counter else rows
    heading = list(takewhile(lambda line: line.text and line.style.bold == rows[0].style.bold, rows))
    title = unwrap([line.text for line in heading], edge)
    body = [line.text for line in rows[len(heading) :]]
    command = next((at for at, text in enumerate(body) if text.startswith("  $ ")), len(body))
    kept = list(takewhile(lambda text: not _CUT.match(text), body[command:]))
    lead = reflow([text for text in body[:command] if not _CUT.match(text)], edge, margin=2).strip()
    kind = _kind(title, listing, hint)
    if kind == "trust" and (asked := _TRUST.search(lead)):
        title, lead = asked[0], lead.replace(asked[0], "").strip()
    return Shown(
        kind=kind,
        title=title,
        lead=lead,
        subject="\n".join(text[2:] for text in kept).removeprefix("$ ").rstrip(),
        language="bash",
        clipped=any(map(_CUT.match, body)),
        position=f"{counter[1]} of {counter[2]}" if counter and counter[2] != "1" else None,
        commit="s" if re.search(r"\bs session", hint) else None if "enter default" in hint else "enter",
    )


def _kind(title: str, listing: Listing, hint: str) -> DialogKind:
    if "submit" in hint:
        return "question"
    if any(_SHORTCUT.search(entry.label) for entry in listing.entries):
        return "permission"
    if re.search(
        r"(?i)\btrust|full access", " ".join([title, *(each.label for each in listing.entries[:2])])
    ):
        return "trust"
    if re.search(r"(?i)this plan", title):
        return "plan"
    return "picker"


def _with_choices(shown: Shown, listing: Listing, notes: str | None) -> Shown:
    choices = []
    selected, field = None, notes
    for entry in listing.entries:
        number = entry.number or 0
        label = _SHORTCUT.sub("", entry.label) if shown.kind == "permission" else entry.label
        last = shown.kind == "question" and entry is listing.entries[-1]
        text: Literal["none", "required"] = "required" if last and label in _OWN_WORDS else "none"
        if entry.selected:
            selected = number
            # A question asked mid-turn has no notes: its last row is the field, and is not drawn as a bar.
            if last and notes is None and entry.line.styles and not entry.line.styles[0].reverse:
                field = "" if label in _OWN_WORDS else f"{label} {entry.description or ''}".strip()
        current = label.endswith("(current)") or None
        option = Option(str(number), label, _effect(shown, entry), entry.description, text, current)
        by_digit = shown.kind in ("permission", "question", "plan") and number < 10
        choices.append(Choice(option, number, str(number) if by_digit else None))
    return replace(shown, choices=scroll_choices(choices, listing), selected=selected, field=field)


def _effect(shown: Shown, entry: Entry) -> Effect:
    if shown.kind in ("question", "picker") or entry.label.startswith("Review"):
        return "choose"
    if re.match(r"(No|Cancel|Back|Continue without)\b", entry.label):
        return "reject"
    # Whatever is not known to grant this alone is shown as granting more.
    lasting = re.search(r"(?i)ask again|always|session|full access", f"{entry.label} {shown.title}")
    return "accept" if shown.kind == "plan" or (entry.number == 1 and not lasting) else "widen"
