"""Claude Code's key plans."""

import re
from collections.abc import Callable, Sequence

from farpane.agents.claude.modes import AUTO, PLAN
from farpane.agents.claude.pasting import field_pastes, message_pastes
from farpane.agents.plans import (
    INTERRUPT,
    SHIELD,
    Plan,
    Step,
    choose,
    draft,
    field,
    select,
    shows,
    shows_pasted,
)
from farpane.agents.reading import Choice, Reading, Shown
from farpane.agents.texts import bare
from farpane.refusal import Refusal
from farpane.wire.sessions import Mode

# In a pane of a few rows even a small paste is folded away.
_FOLDED = re.compile(r"\[Pasted text #\d+[^\]]*\]")


def answer(dialog: Shown, choice: Choice, text: str | None) -> Plan:
    if text:
        yield from _answer_in_words(dialog, choice, text)
    elif choice.digit and not _takes_digits_as_text(dialog):
        yield Step((choice.digit,))
    else:
        yield from choose(dialog, choice)


def _takes_digits_as_text(dialog: Shown) -> bool:
    # "Don't ask again for: npm test *" is a field too, while it is selected.
    selected = dialog.choice_at(dialog.selected)
    return dialog.field is not None or (
        selected is not None and selected.option.effect == "widen" and dialog.kind == "permission"
    )


def _answer_in_words(dialog: Shown, choice: Choice, text: str) -> Plan:
    dialog = yield from select(dialog, choice)
    if dialog.field is None:
        yield Step(("tab",), until=field(lambda typed: typed == ""))
    yield Step(pastes=field_pastes(text), until=field(lambda typed: shows_pasted(typed, text, partial=True)))
    if choice.option.effect == "toggle":  # Enter keeps the text and moves on to Submit
        yield Step(("enter",), until=lambda now: now.dialog is not None and now.dialog.field is None)
    else:
        yield Step(("enter",))


def set_draft_aside(reading: Reading) -> Step | None:
    # There is one slot, and a second stash would overwrite it.
    if reading.composer is None or reading.composer.stashed:
        return None
    return Step(("ctrl+s",), until=lambda now: now.composer is None or not now.composer.draft)


def type_message(text: str) -> Step:
    return Step(pastes=message_pastes(text), until=lambda now: _has_pasted(now, text))


def holds(reading: Reading, text: str) -> bool:
    composer = reading.composer
    return (
        composer is not None and not composer.shell and shows(composer.draft, text, partial=composer.partial)
    )


def _has_pasted(now: Reading, text: str) -> bool:
    if now.composer is None or now.composer.shell or not now.composer.draft:
        return False
    *before, rest = _FOLDED.split(now.composer.draft)
    if before and not _FOLDED.search(text):
        return not bare(rest) or shows(rest, text, partial=True)
    return shows_pasted(rest, text, partial=now.composer.partial) or holds(now, text)


def submit(reading: Reading, text: str, *, steer: bool, fresh: bool) -> Plan:
    # A draft disables any dialog that has opened since the paste, so this Enter can only send.
    yield Step(
        ("enter",), until=lambda now: not _has_pasted(now, text), given=lambda now: _has_pasted(now, text)
    )


def interrupt(reading: Reading) -> Plan:
    if reading.composer and reading.composer.modal:
        yield Step(("escape",), until=lambda now: not (now.composer and now.composer.modal))
    yield INTERRUPT


def clear_draft() -> Step:
    return Step(("ctrl+c",), until=draft(lambda typed: not typed))


def switch_mode(reading: Reading, modes: Sequence[Mode], target: Mode) -> Plan:
    """Shift+Tab approves an edit if its dialog has just opened. A draft disables dialogs, so keep one."""
    shielded = reading.composer is not None and not reading.composer.draft
    if shielded:
        reading = yield Step(pastes=(SHIELD,), until=draft(bool))
    cycle, began, wanted = list(modes), reading.mode, target
    for _ in range(2 * len(modes)):
        if (mode := reading.mode) == target or mode is None:
            break
        # Between turns no mode can do harm, so stop on either side of the one that may be missing.
        path = _way(cycle, mode, (target,) if reading.status == "working" else (target, PLAN, AUTO))
        reading = yield Step(("shift+tab",) * len(path), until=_mode_other_than(mode))
        if mode in cycle and AUTO in path and reading.mode != path[-1]:  # a plan or a model can lack it
            cycle.remove(AUTO)
            target = began if target == AUTO and began else target
    if shielded and reading.composer and reading.composer.draft == SHIELD:
        yield Step(("ctrl+u",), until=lambda now: not (now.composer and now.composer.draft == SHIELD))
    if reading.mode != wanted:
        raise Refusal("mode_unavailable", f"This session does not offer {wanted.label} mode.")


def _way(cycle: Sequence[Mode], mode: Mode, stops: Sequence[Mode]) -> Sequence[Mode]:
    """The modes to go through in one write, so that none but the last ever governs a tool call."""
    if mode not in cycle:
        return stops[:1]
    ahead = [*cycle, *cycle][cycle.index(mode) + 1 :]
    return ahead[: next(at for at, each in enumerate(ahead, 1) if each in stops)]


def _mode_other_than(mode: Mode | None) -> Callable[[Reading], bool]:
    return lambda now: now.mode not in (None, mode)
