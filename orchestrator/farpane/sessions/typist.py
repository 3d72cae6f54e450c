"""The writer's work in the composer: entering messages and commands, and stopping a turn."""

from typing import NoReturn

import anyio

from farpane.agents.plans import EFFECT, Step, attach, take_back
from farpane.agents.texts import Wording, is_command
from farpane.refusal import Refusal
from farpane.sessions.keyboard import Keyboard, Unwritten, no_effect
from farpane.sessions.looks import Look
from farpane.sessions.readiness import TYPING, Readiness
from farpane.sessions.session import LiveSession

_PASTED_PER_SECOND = 20_000  # what a slow machine's agent can take in
_HIDDEN = 0.4  # seconds in which a dialog that has just opened may yet make way for our text
_RETURNS = 0.15  # seconds in which a stopped agent puts a message back


class Unsubmitted(Refusal):
    """The text may be in the composer, but we have not pressed the key that sends it."""


class Typist:
    def __init__(self, session: LiveSession, keyboard: Keyboard, readiness: Readiness) -> None:
        self._session, self._agent, self._lookout = session, session.agent, session.lookout
        self._keyboard, self._readiness = keyboard, readiness
        self._last_sent: str | None = None

    async def enter(self, wording: Wording, look: Look, *, steer: bool = False, again: bool = False) -> None:
        """Type and submit a message. Sent `again`, it may be there already. Unwritten: nothing was typed."""
        text, fresh = wording.text, not (again and self._readiness.holds(wording))
        if fresh:
            look = await self._make_room(look)
            look = await self._paste(text, look) if text.strip() else look
            look = await self._attach(wording, look)
        if not is_command(text):
            self._lookout.witness.sending(text)
        try:
            after = await self._keyboard.play(
                self._agent.submit(look.reading, text, steer=steer, fresh=fresh), look
            )
        except Unwritten:
            await self._withdraw(text, look)
        # Codex takes a key that falls among fast typing as part of that typing.
        if (
            text.strip()
            and after.draft.startswith(text.strip())
            and self._mixture(self._agent.type_message(text), look)
        ):
            await self._withdraw(text, look)
        self._last_sent = None if wording.images else text

    async def open_view(self, command: str, look: Look) -> Look:
        def is_open(_: Look) -> bool:  # it may begin with a frame that says only that it is loading
            return (showing := self._session.verdict.showing) is not None and showing.dialog.kind != "unknown"

        await self.enter(Wording(command), look)
        look = await self._lookout.until(is_open, EFFECT)
        if look.reading.dialog is None:
            raise Refusal("no_effect", f"{self._agent.label} showed nothing for {command}.")
        return look

    async def interrupt(self, look: Look) -> str | None:
        """Returns our last message if the agent handed it back unread."""
        verdict, binding = self._session.verdict, self._session.binding
        drafted, mark = look.draft, binding.mark()
        await self._keyboard.play(self._agent.interrupt(look.reading), look)

        def stopped(_: Look) -> bool:  # a queued message begins at once, and the status never rests
            return verdict.status != "working" or binding.mark() != mark

        if not stopped(await self._lookout.until(stopped, EFFECT)):
            raise no_effect()
        if drafted or (text := self._last_sent) is None:
            return None
        look = await self._lookout.until(lambda now: bool(now.draft), _RETURNS)
        if verdict.status != "idle" or not self._agent.holds(look.reading, text):
            return None
        await self._keyboard.step(self._agent.clear_draft(), look)
        return text

    async def _make_room(self, look: Look) -> Look:
        self._require_ready()
        if look.draft and (stash := self._agent.set_draft_aside(look.reading)):
            try:
                look = await self._keyboard.step(stash, look)
            except Refusal as refusal:
                raise Unwritten.because(refusal) from None
            self._require_ready()
        return look

    def _require_ready(self) -> None:
        if obstacle := self._readiness.for_message():
            raise Unwritten.because(obstacle)

    async def _attach(self, wording: Wording, look: Look) -> Look:
        for image in wording.images:
            try:
                look = await self._keyboard.step(attach(image, look.reading), look)
            except Refusal as refusal:
                raise Unsubmitted(refusal.reason, f"{self._agent.label} did not take an image.") from None
        return look

    async def _paste(self, text: str, look: Look) -> Look:
        step = self._agent.type_message(text)
        await self._keyboard.write(step, look)
        pasted, began = step.until, anyio.current_time()
        assert pasted

        def settled(now: Look) -> bool:
            hidden = now.reading.dialog is not None and not now.reading.composer and now.at - began > _HIDDEN
            return pasted(now.reading) or hidden or self._mixture(step, look) is not None

        after = await self._lookout.until(settled, EFFECT + len(text) / _PASTED_PER_SECOND)
        if not pasted(after.reading):
            await self._withdraw(text, look)
        return after

    def _mixture(self, typing: Step, before: Look) -> Step | None:
        """The step that takes our text back, if the desk has typed into it since `before`."""
        now, then = self._lookout.latest, before.reading.composer
        # A draft that has come back from the stash may hold the same words, and they are not ours.
        if not (now and then and now.reading.composer) or now.reading.composer.stashed != then.stashed:
            return None
        return take_back("".join(typing.pastes), now.reading)

    async def _withdraw(self, text: str, before: Look) -> NoReturn:
        """The composer does not hold the message alone. Leave no mixture for the desk to submit."""
        if (step := self._mixture(self._agent.type_message(text), before)) and self._lookout.latest:
            try:
                await self._keyboard.step(step, self._lookout.latest)
            except Refusal:
                pass
            else:
                raise Unwritten.because(TYPING)
        raise Unsubmitted("screen_changed", "The screen changed while the message was being typed.")
