"""Codex's key plans.

Enter approves an open dialog, and a dialog can open over a draft. So a message goes with Tab, which an
approval ignores. Where only Enter will do, it follows our own typing: Codex opens no dialog for a second
after a key reaches its composer.
"""

import re
from collections.abc import Callable, Sequence

from farpane.agents import texts
from farpane.agents.codex.screen import DEFAULT
from farpane.agents.plans import SHIELD, Plan, Step, choose, draft, field, select, shows, shows_pasted
from farpane.agents.reading import Choice, Reading, Shown
from farpane.refusal import Refusal
from farpane.wire.sessions import Mode

_HELD_BACK = 0.5  # of that second, how much we rely on
_DROPPED = 0.7  # for a moment after /new the composer takes text but will not send it
_FOLDED = re.compile(r"\[PastedContent(\d+)chars\]")


def answer(dialog: Shown, choice: Choice, text: str | None) -> Plan:
    if text:
        dialog = yield from select(dialog, choice)
        if dialog.field is None:
            yield Step(("tab",), until=field(lambda typed: typed == ""))
        paste = texts.clean(text).strip()
        yield Step(pastes=(paste + " ",), until=field(lambda typed: _reads(typed, paste + " ", partial=True)))
        yield Step(("enter",))
    elif choice.digit and dialog.field is None:
        yield Step((choice.digit,))
    else:
        yield from choose(dialog, choice)


def quit_key(reading: Reading) -> str:
    """A signal would leave the terminal raw and the turn running in the daemon. So stop the turn first."""
    asks = reading.dialog is not None and reading.dialog.kind != "trust"
    return "escape" if asks or reading.status == "working" else "ctrl+c"


def type_message(text: str) -> Step:
    return Step(pastes=(texts.as_message(text),), until=lambda now: _has_pasted(now, text))


def holds(reading: Reading, text: str) -> bool:
    composer = reading.composer
    if composer is None or composer.shell:
        return False
    return _is_folded(composer.draft, texts.as_message(text)) or shows(
        composer.draft, text, partial=composer.partial
    )


def _is_folded(seen: str, paste: str) -> bool:
    folded = _FOLDED.fullmatch(texts.bare(seen))
    return folded is not None and int(folded[1]) == len(paste)


def _reads(seen: str, paste: str, *, partial: bool) -> bool:
    return _is_folded(seen, paste) or shows_pasted(seen, paste, partial=partial)


def _has_pasted(now: Reading, text: str) -> bool:
    composer = now.composer
    if composer is None or composer.shell or not composer.draft:
        return False
    return _reads(composer.draft, texts.as_message(text), partial=composer.partial)


def submit(reading: Reading, text: str, *, steer: bool, fresh: bool) -> Plan:
    def pasted(now: Reading) -> bool:
        return _has_pasted(now, text)

    command = texts.is_command(text)
    if not (steer or command):
        yield Step(("tab",), until=lambda now: not pasted(now), given=pasted, patience=_DROPPED)
        return
    keys: tuple[str, ...] = ("enter",)
    given: Callable[[Reading], bool] = pasted
    if not fresh:
        plain = reading.composer
        reading = yield Step(pastes=(SHIELD,), until=lambda now: now.composer not in (None, plain))
        keys, given = ("backspace", "enter"), lambda now: now.composer == reading.composer
    before = reading.reply

    def rejected(now: Reading) -> bool:
        return command and pasted(now) and "Unrecognized command" in "".join(now.reply[:1])

    def taken(now: Reading) -> bool:
        return not (pasted(now) or given(now)) or (rejected(now) and now.reply != before)

    if rejected((yield Step(keys, until=taken, given=given, within=_HELD_BACK, patience=_DROPPED))):
        yield Step(("ctrl+c",), until=draft(lambda typed: not typed), given=pasted)
        raise Refusal("unknown_command", f"Codex has no command {text.split()[0]}.")


def identify(reading: Reading) -> Plan:
    """On the status view, whose last tab names the thread."""
    yield Step(("left",), until=lambda now: now.conversation is not None)
    yield Step(("escape",))


def switch_mode(reading: Reading, modes: Sequence[Mode], target: Mode) -> Plan:
    if reading.status == "working":
        raise Refusal("mode_unavailable", "Codex changes its mode only between turns.")
    # Where the footer is busy with something else, Plan mode shows only by no longer being named.
    now = reading.mode or DEFAULT
    if now != target:
        yield Step(
            ("shift+tab",),
            until=lambda after: after.composer is not None and (after.mode or DEFAULT) == target,
        )
