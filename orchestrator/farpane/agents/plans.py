"""Key plans: pure generators that yield each step and are sent the screen that followed it.

A plan decides, and refuses by raising Refusal. The pane's writer presses the keys.
"""

from collections.abc import Callable, Generator

from msgspec import Struct

from farpane.agents.reading import Choice, Reading, Shown
from farpane.refusal import Refusal
from farpane.terminal.wrapping import squash


class Step(Struct, frozen=True):
    keys: tuple[str, ...] = ()
    pastes: tuple[str, ...] = ()
    # What shows that it took effect. None: the dialog has gone, or has become another.
    until: Callable[[Reading], bool] | None = None


Plan = Generator[Step, Reading, None]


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


def _moved_from(before: Shown) -> Callable[[Reading], bool]:
    def where(dialog: Shown) -> tuple[int | None, Choice | None]:
        return dialog.selected, dialog.choice_at(dialog.selected)

    return lambda now: (
        now.dialog is not None and now.dialog.selected is not None and where(now.dialog) != where(before)
    )


def shows(seen: str, text: str, *, partial: bool) -> bool:
    """Whether a field that reads `seen` holds `text` and nothing else. A partial one shows only its end."""
    seen, text = squash(seen), squash(text)
    return seen == text or (partial and bool(seen) and text.endswith(seen))
