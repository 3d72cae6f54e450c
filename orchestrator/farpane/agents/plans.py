"""Key plans: pure generators that yield each step and are sent the screen that followed it.

A plan decides, and refuses by raising Refusal. The pane's writer presses the keys.
"""

import re
import shlex
from collections.abc import Callable, Generator
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from farpane.agents.reading import Choice, Reading, Shown
from farpane.agents.texts import bare, chips
from farpane.refusal import Refusal

EFFECT = 3.0  # seconds to wait for a key to show

SHIELD = "."  # typed for a moment, where a draft or recent typing keeps dialogs from taking keys

_COUNTED = 250  # each letter takes three keys, and a write's keys are bounded
_SLACK = 8  # for trailing spaces, which do not show, and keys still on their way
_UNCOUNTABLE = re.compile(
    "[\u0300-\u036f\u0590-\u0fff\u200b-\u200f\ufe00-\ufe0f\U00010000-\U0010ffff]|\\[(Image|Pasted)"
)
_COMPARED = 200
_COMPOSED = re.compile("[\u200d\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]")


class Step(Struct, frozen=True):
    keys: tuple[str, ...] = ()
    pastes: tuple[str, ...] = ()
    # What shows that it took effect. None: the dialog has gone, or has become another.
    until: Callable[[Reading], bool] | None = None
    # What must still hold if the screen changes before the keys go. None: nothing that matters may change.
    given: Callable[[Reading], bool] | None = None
    patience: float = EFFECT
    within: float | None = None  # it is safe only for so many seconds after the step before was written


Plan = Generator[Step, Reading, None]

# The screen alone cannot always tell that a turn has ended, so the writer checks this one itself.
INTERRUPT = Step(("escape",), until=lambda now: True)


def dialog_changed() -> Refusal:
    return Refusal("dialog_changed", "That dialog has been answered or has changed, so nothing was chosen.")


def select(dialog: Shown, choice: Choice) -> Generator[Step, Reading, Shown]:
    """Move the selection to `choice` a row at a time, since a text field on the way can swallow keys."""
    for _ in range(2 * len(dialog.choices)):
        if dialog.selected is None or dialog.selected == choice.position:
            break
        arrow = dialog.arrows[dialog.selected < choice.position]
        dialog = (yield Step((arrow,), until=_moved_from(dialog))).dialog or dialog
        if choice.scrolls and dialog.arrows[0] == "left":
            break  # a slider that shows one value at a time keeps it in the middle
    there = dialog.choice_at(dialog.selected)
    if not choice.scrolls and (there is None or there.option.label != choice.option.label):
        raise dialog_changed()
    return dialog


def choose(dialog: Shown, choice: Choice) -> Plan:
    """Select a row, and take it with the key that the dialog then names."""
    dialog = yield from select(dialog, choice)
    if choice.scrolls:
        return
    if dialog.commit is None:
        raise Refusal("saves_default", "That would be saved as your default. To do so, use the screen.")
    yield Step((dialog.commit,))


def attach(image: Path, reading: Reading) -> Step:
    """An image's path, pasted alone, becomes a chip once the agent has read the file."""
    before = reading.composer.draft if reading.composer else ""
    arrived = draft(lambda typed: typed != before and typed.endswith("]") and chips(typed[-20:]) > 0)
    return Step(
        pastes=(shlex.quote(str(image)),), until=arrived, given=draft(before.__eq__), patience=5 * EFFECT
    )


def take_back(pasted: str, reading: Reading) -> Step | None:
    """Erase our paste from a draft that someone has typed into, if its letters can be counted."""
    composer, ours = reading.composer, pasted.rstrip()
    if composer is None or composer.partial or not ours or composer.draft.strip() == ours.strip():
        return None
    before, found, after = composer.draft.partition(ours)
    if not found or len(composer.draft) > _COUNTED or _UNCOUNTABLE.search(composer.draft):
        return None
    length = len(ours) + after.startswith(" ")
    # From the start, since the cursor may be anywhere. In one write, no key of theirs can fall between.
    home = ("ctrl+a",) + ("left",) * (len(composer.draft) + _SLACK)
    erase = ("right",) * (len(before) + length) + ("backspace",) * length
    keys = home + erase + ("right",) * len(after) + ("ctrl+e",)
    return Step(
        keys,
        until=draft(lambda typed: ours not in typed),
        given=draft(lambda typed: typed.startswith(before + ours)),
    )


def field(test: Callable[[str], bool]) -> Callable[[Reading], bool]:
    return lambda now: now.dialog is not None and now.dialog.field is not None and test(now.dialog.field)


def draft(test: Callable[[str], bool]) -> Callable[[Reading], bool]:
    return lambda now: now.composer is not None and test(now.composer.draft)


def _moved_from(before: Shown) -> Callable[[Reading], bool]:
    def where(dialog: Shown) -> tuple[int | None, str | None]:
        choice = dialog.choice_at(dialog.selected)
        return dialog.selected, choice.option.label if choice else None

    return lambda now: (
        now.dialog is not None and now.dialog.selected is not None and where(now.dialog) != where(before)
    )


def shows(seen: str, text: str, *, partial: bool) -> bool:
    """Whether a field that reads `seen` holds `text` and nothing else. A partial one shows only its end."""
    seen, text = bare(seen), bare(text)
    return seen == text or (partial and bool(seen) and text.endswith(seen))


def shows_pasted(seen: str, text: str, *, partial: bool) -> bool:
    """As `shows`, for a field that was empty until we pasted into it.

    Agents and terminals disagree on the width of a composed emoji, which leaves stray cells around it.
    """
    if not _COMPOSED.search(text):
        return shows(seen, text, partial=partial)
    seen, text = bare(seen)[-_COMPARED:], bare(text)[-_COMPARED:]
    end = text[-len(seen) :] if partial else text
    return bool(seen) and SequenceMatcher(None, seen, end).quick_ratio() > 0.8
