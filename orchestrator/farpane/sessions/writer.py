"""The pane's one writer. Every key that Farpane sends goes through here, one action at a time."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager

import anyio

from farpane.agents.plans import EFFECT, Step, dialog_changed
from farpane.agents.reading import Choice
from farpane.agents.texts import Wording
from farpane.refusal import Refusal
from farpane.sessions.closing import close_session
from farpane.sessions.keyboard import Keyboard, Unwritten, no_effect
from farpane.sessions.looks import Look
from farpane.sessions.readiness import Readiness
from farpane.sessions.session import LiveSession
from farpane.sessions.typist import Typist
from farpane.sessions.verdict import Showing
from farpane_backends.protocol import BackendError

MAX_TEXT_BYTES = 256_000
_MOVES = {"up", "down", "left", "right", "pageup", "pagedown", "home", "end", "ctrl+end", "backspace"}


def check_length(text: str) -> None:
    if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal("too_large", "A message can be at most 256 kB. Nothing was sent.")


class Writer:
    def __init__(self, session: LiveSession) -> None:
        self._session, self._agent = session, session.agent
        self._lookout, self._verdict = session.lookout, session.verdict
        self._keyboard = Keyboard(session.lookout, session.verdict)
        self.readiness = Readiness(session)
        self._lock = anyio.Lock(fast_acquire=True)
        self._typist = Typist(session, self._keyboard, self.readiness)

    async def answer(self, dialog: str, option: str, text: str | None) -> None:
        async with self._turn() as look:
            showing, look = await self._ready(dialog, look, option)
            choice = _chosen(showing, option, text)
            words = text if text and text.strip() else None
            await self._spend(self._keyboard.play(self._agent.answer(showing.dialog, choice, words), look))

    async def cancel(self, dialog: str) -> None:
        async with self._turn() as look:
            await self._dismiss(dialog, look)

    async def stop(self) -> str | None:
        """End the turn. Returns our last message if the agent handed it back unread."""
        async with self._turn() as look:
            if showing := self._verdict.showing:
                if showing.dialog.kind not in ("permission", "question", "plan"):
                    raise Refusal("dialog_open", "A dialog is open. Close it first.")
                await self._dismiss(showing.id, look)
                return None
            if self._verdict.status != "working":
                raise Refusal("not_working", "The agent is not working on anything.")
            if look.obstacle:
                raise Unwritten.because(look.obstacle)
            return await self._typist.interrupt(look)

    async def send(self, wording: Wording, *, steer: bool, again: bool, resume: bool) -> None:
        """With `resume`, only submit what an earlier try left in the composer."""
        async with self._turn() as look:
            if resume and not self.readiness.holds(wording):
                raise Unwritten("screen_changed", "The message is no longer in the prompt.")
            await self._typist.enter(wording, look, steer=steer, again=again)

    async def open_picker(self, control: str) -> None:
        if (command := self._agent.pickers.get(control)) is None:
            raise Refusal("unknown_picker", f"{self._agent.label} has no picker named {control!r}.")
        async with self._command_turn() as look:
            await self._typist.open_view(command, look)

    async def identify(self) -> None:
        """Ask the agent, on its screen, which conversation this is."""
        if (command := self._agent.identify_command) is None:
            raise Refusal("unsupported", f"{self._agent.label} cannot be asked that.")
        async with self._command_turn() as look:
            look = await self._typist.open_view(command, look)
            await self._keyboard.play(self._agent.identify(look.reading), look)

    async def switch_mode(self, mode: str) -> None:
        modes = self._lookout.witness.modes
        if (target := next((each for each in modes if each.id == mode), None)) is None:
            raise Refusal("unknown_mode", f"The modes are {', '.join(each.id for each in modes)}.")
        async with self._turn() as look:
            if obstacle := self.readiness.for_keys():
                raise Unwritten.because(obstacle)
            if look.reading.mode != target:
                await self._keyboard.play(self._agent.switch_mode(look.reading, modes, target), look)

    async def unblock(self) -> None:
        async with self._turn() as look:
            if (obstacle := look.notice) is None:
                return
            if obstacle.remedy is None:
                raise Unwritten.because(obstacle)
            if look.barrier:
                try:
                    await self._lookout.backend.leave_scrollback(self._lookout.pane)
                except BackendError as error:
                    raise self._lookout.refusal(error) from None
            else:
                await self._keyboard.write(Step(look.reading.remedy), look)
            if (await self._lookout.until(lambda now: now.notice != obstacle, EFFECT)).notice == obstacle:
                raise no_effect()

    async def close(self) -> None:
        async with self._lock:
            await close_session(self._session, self._keyboard)

    async def press(self, key: str, dialog: str | None) -> None:
        await self._by_hand(Step((key,)), dialog, decides=key not in _MOVES)

    async def type(self, text: str, dialog: str | None) -> None:
        if any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in text):
            raise Refusal("bad_text", "Type one line, with no control characters. The key bar has those.")
        await self._by_hand(Step(pastes=(text,)), dialog, decides=False)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[Look]:
        async with self._lock:
            look = await self._keyboard.look()
            with self._session.held():
                yield look

    @asynccontextmanager
    async def _command_turn(self) -> AsyncIterator[Look]:
        await self._lookout.until(lambda _: not self.readiness.is_brief, EFFECT)
        async with self._turn() as look:
            yield look

    async def _ready(self, dialog: str, look: Look, option: str | None = None) -> tuple[Showing, Look]:
        """The showing named `dialog`, once it takes keys."""
        while True:
            showing = self._verdict.showing
            if showing is None or not showing.is_named(dialog, option):
                raise dialog_changed()
            if look.obstacle:
                raise Unwritten.because(look.obstacle)
            if look.at >= showing.ready:
                return showing, look
            await anyio.sleep_until(showing.ready)
            look = await self._lookout.look()

    async def _spend(self, keys: Awaitable[object]) -> None:
        """An answer works once, whether or not it is seen to work."""
        try:
            await keys
        finally:
            self._verdict.spend()

    async def _dismiss(self, dialog: str, look: Look) -> None:
        _, look = await self._ready(dialog, look)
        await self._spend(self._keyboard.step(Step(("escape",)), look))

    async def _by_hand(self, step: Step, dialog: str | None, *, decides: bool) -> None:
        async with self._turn() as look:
            if (showing := self._verdict.showing) and look.at < showing.ready:
                await anyio.sleep_until(showing.ready)
                look = await self._keyboard.look()
            showing = self._verdict.showing
            if (showing and showing.id) != dialog or (showing is None and look.stamp is not None):
                raise Refusal("dialog_changed", "A dialog has just opened or closed, so nothing was pressed.")
            await self._keyboard.write(step, look)
            await self._lookout.until(lambda now: now.capture != look.capture, 0.2)
            if decides:
                self._verdict.spend()


def _chosen(showing: Showing, option: str, text: str | None) -> Choice:
    choice = next((each for each in showing.dialog.choices if each.option.id == option), None)
    if choice is None:
        raise Refusal("unknown_option", f"That dialog has no option {option!r}.")
    check_length(text or "")
    has_text = bool(text and text.strip())
    if choice.option.text == "required" and not has_text:
        raise Refusal("text_required", f"“{choice.option.label}” needs some text.")
    if choice.option.text == "none" and has_text:
        raise Refusal("text_not_taken", f"“{choice.option.label}” takes no text.")
    return choice
