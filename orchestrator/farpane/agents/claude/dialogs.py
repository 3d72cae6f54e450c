"""Which dialog a frame and its list make, and what each option does."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from farpane.agents.claude.frame import Frame, read_frame
from farpane.agents.claude.slider import read_slider
from farpane.agents.composer import typed_text
from farpane.agents.reading import Choice, Shown, scroll_choices
from farpane.terminal.lists import Entry, Extent, Layout, Listing, find_list, read_list
from farpane.terminal.screen import Line
from farpane.wire.dialogs import DialogKind, Effect, Option

HINT = re.compile(r"\b(esc|enter)(ape)? to \w|↑/↓", re.IGNORECASE)
_CLIPPED = re.compile(r"[↑↓] \d+ more lines?")
_SESSION_ONLY = re.compile(r"\b(\w) to use this session only")
_SAVES = re.compile(r"enter to save|default for new sessions|and future \w+ \w+ sessions", re.IGNORECASE)
_START_UP = re.compile(r"\btrust\b|API key|bypass permissions|MCP server", re.IGNORECASE)
_PLAN = re.compile(r"(manually approve|auto-accept) edits|keep planning|^Tell Claude what to change")
_OWN_WORDS = re.compile(r"Type something|Tell Claude what")
_DECLINES = re.compile(r"(No|Cancel|Never mind|Continue without|Deny|Reject)\b")
_AMENDED = re.compile(r"(Yes|No), ?")
_KEY_HINT = re.compile(r" ?shift\+tab to approve.*")
_AGE = re.compile(r"\(\w+ ?\w* ago\)")


def read_dialog(lines: Sequence[Line], columns: int, *, pointed: bool = True) -> tuple[Shown, int] | None:
    """The dialog at the foot of `lines`, and its first row."""
    extent = find_list(lines, pointed=pointed)
    # Only the hint and its like may follow the list, and none of that starts at column 0.
    if (
        extent is None
        or not extent.column
        or any(line.text and not line.indent for line in lines[extent.end :])
    ):
        return _slider(lines, columns) if pointed else None
    edge = columns - extent.column
    if (frame := read_frame(lines, extent.start, edge)) is None:
        return None
    foot = [line for line in lines[extent.end :] if line.text]
    hint = " ".join(line.words for line in foot)
    muted = next((line.style for line in foot if HINT.search(line.text) and line.style.fg is not None), None)
    listing = read_list(lines, extent, Layout(edge, muted, described=True))
    kind = _kind(frame, listing, extent, hint)
    if kind == "permission":  # its labels are long, in part grey, and never have a description
        listing = read_list(lines, extent, Layout(edge, None, described=False))
    shown = _shown(kind, frame, hint)
    if kind == "picker" and frame.tabs:
        return shown, frame.top  # settings, which are no list of choices
    return _with_choices(shown, listing, hint), frame.top


def _slider(lines: Sequence[Line], columns: int) -> tuple[Shown, int] | None:
    if (slider := read_slider(lines)) is None or (
        frame := read_frame(lines, slider.row, columns - 2)
    ) is None:
        return None
    hint = " ".join(line.words for line in lines[slider.row :])
    shown = _shown("picker", frame._replace(lead=""), hint)
    return replace(
        shown, choices=slider.choices, selected=slider.selected, arrows=("left", "right")
    ), frame.top


def _kind(frame: Frame, listing: Listing, extent: Extent, hint: str) -> DialogKind:
    labels = [entry.label for entry in listing.entries]
    if (
        re.match(r"Ask\b|[☐☒]", frame.title)
        or any(tab.label == "Submit" for tab in frame.tabs)
        or any(label.startswith("Type something") for label in labels[-2:])
        or (not frame.opened and re.search(r"enter to (select|submit)|space to toggle", hint))
    ):
        return "question"
    if not extent.numbered:
        yes_or_no = sorted(label.split(",")[0] for label in labels) == ["No", "Yes"]
        return "trust" if yes_or_no or _START_UP.search(frame.title) else "picker"
    if frame.title.startswith("Ready to code") or any(map(_PLAN.search, labels)):
        return "plan"
    if _START_UP.search(frame.title):
        return "trust"
    # In a short pane the rows above No can be out of view.
    offers = (labels[0].startswith(("Yes", "Allow")) or not frame.opened) and any(
        map(_DECLINES.match, labels)
    )
    asks = frame.question or frame.subject or "amend" in hint or not frame.opened
    return "permission" if offers and asks else "picker"


def _shown(kind: DialogKind, frame: Frame, hint: str) -> Shown:
    session_only = _SESSION_ONLY.search(hint)
    saves = kind == "picker" and _SAVES.search(f"{frame.lead} {hint}")
    lead, question = frame.lead, frame.question
    if session_only:  # what it says of saving a default is not true of the key that we press
        lead = "For this session only."
    if kind == "question" and frame.opened and not question and not _reviews(frame):
        lead, question = "", lead
    return Shown(
        kind=kind,
        title=frame.title.lstrip("☐☒ ") if kind == "question" else frame.title,
        question=question,
        lead="" if "⌕" in lead else _AGE.sub("", lead).strip(),  # ⌕ is a search box
        subject=frame.subject.removesuffix("↓").rstrip() if kind == "plan" else frame.subject,
        language="bash" if frame.title.startswith("Bash") else None,
        notes=frame.notes,
        clipped=not frame.opened or bool(_CLIPPED.search(hint)) or frame.subject.endswith(" ↓"),
        tabs=frame.tabs if kind == "question" else (),
        position=frame.position,
        subagent=frame.subagent,
        commit=session_only[1] if session_only else None if saves else "enter",
    )


def _reviews(frame: Frame) -> bool:
    return any(tab.active and tab.label == "Submit" for tab in frame.tabs)


def _with_choices(shown: Shown, listing: Listing, hint: str) -> Shown:
    entries = [_without_key_hint(entry) for entry in listing.entries]
    pointer = next((at for at, entry in enumerate(entries) if entry.selected), None)
    first = entries[0].number or (listing.above or 0) + 1
    if shown.kind == "picker" and shown.position:  # a picker counts its selection, not a stack
        number, total = map(int, shown.position.split(" of "))
        first = number - (pointer or 0)
        below = total - first - len(entries) + 1
        listing = replace(listing, above=first - 1 if first > 1 else None, below=below if below > 0 else None)
        shown = replace(shown, position=None)
    own_words = _own_words_row(shown.kind, entries) if listing.below is None else None
    field = None
    if pointer is not None:
        field = _field(shown.kind, entries[pointer], pointer == own_words, hint)
    # The hint offers to amend only while the pointer is on a row that can be amended.
    amends = shown.kind == "permission" and (
        "amend" in hint.lower() or (HINT.search(hint) is not None and "enter to" not in hint.lower())
    )
    choices = []
    for at, entry in enumerate(entries):
        effect = _effect(shown, entry, at, at == own_words)
        text: Literal["none", "optional", "required"] = "none"
        if at == own_words and _OWN_WORDS.match(entry.label):
            text = "required"
        elif amends and (entry.label in ("Yes", "No") or (at == pointer and field == "")):
            text = "optional"
        checked = entry.checked if entry.checked is not None else entry.current or None
        description = None if at == own_words else entry.description
        option = Option(str(first + at), entry.label, effect, description, text, checked)
        # A digit in a picker can save a default, and only nine rows can have one.
        by_digit = entry.number is not None and entry.number < 10 and shown.kind not in ("picker", "trust")
        choices.append(Choice(option, first + at, str(entry.number) if by_digit else None))
    selected = None if pointer is None else first + pointer
    return replace(shown, choices=scroll_choices(choices, listing), selected=selected, field=field)


def _without_key_hint(entry: Entry) -> Entry:
    label, description = (_KEY_HINT.sub("", text) for text in (entry.label, entry.description or ""))
    return replace(entry, label=label, description=description or None)


def _own_words_row(kind: DialogKind, entries: Sequence[Entry]) -> int | None:
    """The row that is a text field. Once typed in, nothing but its place tells."""
    if kind not in ("question", "plan"):
        return None
    for at in reversed(range(len(entries))):
        if _OWN_WORDS.match(entries[at].label):
            return at
    last = max(at for at, entry in enumerate(entries) if entry.number is not None or not at)
    fixed = _DECLINES.match(entries[last].label) or entries[last].label.startswith(("Yes", "Chat about"))
    return last if entries[last].cursor or not fixed else None


def _field(kind: DialogKind, entry: Entry, own_words: bool, hint: str) -> str | None:
    """What has been typed in the selected row, if it is a field."""
    if own_words:
        return "" if _OWN_WORDS.match(entry.label) else f"{entry.label} {entry.description or ''}".strip()
    amended = _AMENDED.match(entry.label) if kind == "permission" else None
    if amended is None or (amended[1] == "Yes" and entry.number != 1):
        return None
    if not entry.cursor and not re.fullmatch(r"(?i)esc to cancel", _CLIPPED.sub("", hint).strip()):
        return None
    placeholder = typed_text(entry.line) != entry.line.text or "and tell Claude" in entry.label
    return "" if placeholder else entry.label[amended.end() :]


def _effect(shown: Shown, entry: Entry, at: int, own_words: bool) -> Effect:
    label = entry.label
    if shown.kind == "question":
        if entry.checked is not None:
            return "toggle"
        reviewing = not own_words and label in ("Submit answers", "Cancel")
        return "submit" if entry.number is None or (reviewing and not at) else "choose"
    if shown.kind == "picker":
        return "choose"
    if own_words or _DECLINES.match(label):
        return "reject"
    # Whatever is not known to grant this alone is shown as granting more.
    if shown.kind == "permission":
        plain = entry.number == 1 and not re.search(r"always|ask again|all\b|session|switch", label)
    elif shown.kind == "plan":
        plain = "manually" in label
    else:
        plain = not re.search(r"all future|bypass", f"{label} {shown.title}", re.IGNORECASE)
    return "accept" if plain else "widen"
