"""Taking one session's messages to its agent, in order, each at most once."""

import logging

import anyio

from farpane.messages.confirmation import awaited, confirm
from farpane.messages.letters import Letter, Letters
from farpane.refusal import Refusal
from farpane.sessions.bell import Bell
from farpane.sessions.keyboard import Unwritten
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer

log = logging.getLogger(__name__)

_PATIENCE = {"typing": 1.0, "entered": 10.0, "accepted": 5.0}  # seconds without evidence, until `unknown`
_UNSURE = {
    "typing": "It was being typed, and may be in the prompt at the desk. Check before you send it again.",
    "entered": "It was entered, but the transcript does not show it.",
    "accepted": "It left the agent's queue, but the transcript does not show it.",
}
_PERIOD = 0.25


class Courier:
    def __init__(self, store: Letters, session: LiveSession, writer: Writer) -> None:
        self._store, self._session, self._writer = store, session, writer
        self.bell = Bell()
        self._scanned: tuple[str | None, int] = None, 0
        self._waiting: dict[tuple[str, str], float] = {}  # since when, by id and stage
        self._finished: set[str] = set()  # the ids for which a second Enter has been tried
        session.stirs.listen(self._stirred)
        session.lookout.keep_pace(lambda: _PERIOD if self._next() else None)

    async def run(self) -> None:
        while True:
            try:
                await self._work()
            except Refusal as refusal:  # such as a full disk; what is stored stays as it was
                log.warning("Messages for session %s are held up: %s", self._session.id, refusal.message)
                await anyio.sleep(1)
            await self.bell.sleep(1 if self._waiting else None)

    def _letters(self) -> list[Letter]:
        return self._store.open(self._session.id)

    def _stirred(self, _: None) -> None:
        if self._letters():
            self.bell.ring()

    def _next(self) -> Letter | None:
        """The message whose turn it is. One waits until the agent has owned up to the one before."""
        letters = self._letters()
        begun = (letter for letter in letters if letter.stage in ("typing", "entered"))
        return next(begun, None) or next((letter for letter in letters if letter.stage == "queued"), None)

    async def _work(self) -> None:
        if self._session.lookout.latest is None:
            return
        await self._confirm()
        self._give_up()
        letter = self._next()
        if letter and letter.stage == "queued":
            await self._deliver(letter)
        elif letter and letter.stage == "typing":
            await self._finish(letter)

    async def _deliver(self, letter: Letter) -> None:
        readiness, binding = self._writer.readiness, self._session.binding
        if not readiness.holds(letter.text) and (obstacle := readiness.for_message()):
            self._store.update(letter, note=obstacle.message)
            return
        home = str(self._session.lookout.witness.home)
        where = {"agent": self._session.agent.name, "home": home, "conversation": binding.conversation}
        self._store.update(letter, stage="typing", note=None, mark=binding.mark(), **where)
        self._finished.discard(letter.id)
        try:
            await self._writer.send(letter.text)
        except Unwritten as refusal:
            self._store.update(letter, stage="queued", note=refusal.message)
            await anyio.sleep(_PERIOD)
        except Refusal as refusal:
            log.warning(
                "Typing a message into session %s stopped short: %s", self._session.id, refusal.reason
            )
            if refusal.reason == "no_effect" and readiness.holds(letter.text):
                self._finished.add(letter.id)  # Enter was pressed, and may yet be read
        else:
            self._store.update(letter, stage="entered")
        self.bell.ring()

    async def _finish(self, letter: Letter) -> None:
        """After a crash or a hitch between the paste and Enter. While the text is there, it has not gone."""
        if letter.id in self._finished or not self._writer.readiness.holds(letter.text):
            return
        try:
            await self._writer.finish(letter.text)
        except Unwritten as refusal:
            self._store.update(letter, note=refusal.message)
            self._waiting.pop((letter.id, "typing"), None)
            await anyio.sleep(_PERIOD)
        except Refusal:
            self._finished.add(letter.id)
        else:
            self._store.update(letter, stage="entered", note=None)

    async def _confirm(self) -> None:
        session, binding = self._session, self._session.binding
        for letter in self._letters():
            if letter.stage == "entered" and session.agent.is_command(letter.text):
                showing = session.verdict.showing
                # Neither a picker nor a change of conversation need leave a record where we are looking.
                if letter.conversation != binding.conversation or (
                    showing and showing.dialog.kind in ("picker", "unknown")
                ):
                    self._store.update(letter, stage="delivered", note=f"Ran {letter.text.split()[0]}.")
        letters = [each for each in awaited(self._letters()) if each.conversation == binding.conversation]
        if not letters or binding.attachment is None:
            return
        conversation, since = binding.conversation, min(letter.mark or 0 for letter in letters)
        if self._scanned[0] == conversation and self._scanned[1] <= binding.mark():
            since = max(since, self._scanned[1])
        prompts = await binding.attachment.prompts(since)
        confirm(self._store, [each for each in letters if not each.is_finished], prompts, session.agent)
        self._scanned = conversation, prompts[-1].position if prompts else since

    def _give_up(self) -> None:
        now, idle = anyio.current_time(), self._session.verdict.status == "idle"
        # The agent's queue is rightly still while the agent is busy.
        timed = [
            each for each in self._letters() if each.stage in _PATIENCE and (idle or each.stage != "accepted")
        ]
        self._waiting = {
            (each.id, each.stage): self._waiting.get((each.id, each.stage), now) for each in timed
        }
        for letter in timed:
            if now - self._waiting[letter.id, letter.stage] > _PATIENCE[letter.stage]:
                self._store.update(letter, stage="unknown", note=_UNSURE[letter.stage])
