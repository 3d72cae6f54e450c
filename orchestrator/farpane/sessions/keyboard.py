"""Carrying out key plans: look, press under a guard, then see the effect."""

from collections.abc import Callable
from operator import attrgetter

import anyio

from farpane.agents.plans import Plan, Step, dialog_changed
from farpane.agents.reading import Shown
from farpane.refusal import Refusal
from farpane.sessions.lookout import Lookout
from farpane.sessions.looks import Look
from farpane.sessions.verdict import Verdict
from farpane.wire.dialogs import Obstacle
from farpane_backends.protocol import BackendError, ScreenChanged

_STALE = 0.1  # a look older than this could have missed a whole dialog
_TRIES = 12


class Unwritten(Refusal):
    """This step wrote nothing."""

    @classmethod
    def because(cls, cause: Obstacle | Refusal) -> "Unwritten":
        return cls(cause.reason, cause.message)


def no_effect() -> Refusal:
    return Refusal("no_effect", "The key was pressed, but the agent has not reacted. It is still waiting.")


class Keyboard:
    """Only the pane's Writer uses it, under its lock."""

    def __init__(self, lookout: Lookout, verdict: Verdict) -> None:
        self._lookout, self._verdict = lookout, verdict
        self._written = 0.0

    async def look(self) -> Look:
        """A look that a write is to follow."""
        try:
            return await self._lookout.look()
        except Refusal as refusal:
            raise Unwritten.because(refusal) from None

    async def play(self, plan: Plan, look: Look) -> Look:
        try:
            step = next(plan)
            while True:
                look = await self.step(step, look)
                step = plan.send(look.reading)
        except StopIteration:
            return look

    async def step(self, step: Step, look: Look) -> Look:
        """Write `step` to the screen that `look` saw, and return the look that shows its effect."""
        before = await self.write(step, look)
        if (until := step.until) is None:
            return await self._effect(lambda now: not _same(before, now, _unanswered), step.patience)
        # What comes after must not be typed into another dialog, however alike.
        within = before.reading.composer is None and before.reading.dialog is not None
        look = await self._effect(
            lambda now: until(now.reading) or (within and now.stamp != before.stamp), step.patience
        )
        if within and not _same(before, look, attrgetter("outline" if before.stamp else "matter")):
            raise dialog_changed()
        return look

    async def write(self, step: Step, look: Look) -> Look:
        """Returns the look that the write went ahead on."""
        meant = look
        for _ in range(_TRIES):
            if look.barrier:
                raise Unwritten.because(look.barrier)
            if not (step.given(look.reading) if step.given else _focus(look) == _focus(meant)):
                break
            now = anyio.current_time()
            if step.within is not None and now - self._written > step.within:
                break
            if now - look.at < _STALE or look is not meant:
                try:
                    await self._lookout.backend.write(self._lookout.pane, look.guard, step.pastes, step.keys)
                except ScreenChanged:
                    pass  # perhaps it only moved
                except BackendError as error:
                    raise self._lookout.refusal(error) from None
                except OSError as error:  # a backend may pass text through a temporary file
                    raise Unwritten("storage", f"The text cannot be pasted: {error.strerror}.") from None
                else:
                    self._written = now
                    self._verdict.pressed(now)
                    return look
            look = await self.look()
        if meant.reading.dialog:
            raise Unwritten.because(dialog_changed())
        raise Unwritten("screen_changed", "The screen changed just then, so nothing was pressed.")

    async def _effect(self, test: Callable[[Look], bool], seconds: float) -> Look:
        look = await self._lookout.until(test, seconds)
        if not test(look):
            raise no_effect()
        return look


def _focus(look: Look) -> tuple[object, ...]:
    """Everything that decides what a key would do."""
    reading, dialog = look.reading, look.reading.dialog
    if composer := reading.composer:
        # With a draft there, a dialog that opens meanwhile takes no keys.
        return composer, reading.mode, None if composer.draft else (look.stamp, reading.obstacle)
    return look.stamp, reading.obstacle, dialog and (dialog.fingerprint, dialog.selected, dialog.field)


def _same(before: Look, now: Look, respect: Callable[[Shown], object]) -> bool:
    old, new = before.reading.dialog, now.reading.dialog
    return now.stamp == before.stamp and old is not None and new is not None and respect(old) == respect(new)


def _unanswered(dialog: Shown) -> object:
    """A label that changes is no sign of an answer: the key may have been typed into it."""
    return dialog.matter, [ticked for _, ticked in dialog.meanings.values()]
