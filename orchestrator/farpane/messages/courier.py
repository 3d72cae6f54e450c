"""Taking one session's messages to its agent, in order, each at most once."""

import logging
from collections import Counter

import anyio

from farpane.agents.texts import is_command
from farpane.bell import Bell
from farpane.messages.confirmation import Confirmer, ran
from farpane.messages.letters import UNDER_WAY, Letter, Letters
from farpane.refusal import Refusal
from farpane.sessions.keyboard import Unwritten
from farpane.sessions.session import LiveSession
from farpane.sessions.typist import Unsubmitted
from farpane.sessions.writer import Writer

log = logging.getLogger(__name__)

_PATIENCE = {"typing": 1.5, "entered": 10.0, "accepted": 5.0}  # seconds without evidence, until `unknown`
_UNSURE = {
    "typing": "It was being typed, and may be in the prompt at the desk. Check before you send it again.",
    "entered": "It was entered, but the transcript does not show it.",
    "accepted": "It left the agent's queue, but the transcript does not show it.",
}
_HANDED_BACK = 1.5  # seconds that one must lie in the composer again before it is submitted again
_UNRECORDED = 1.0  # and after which a busy agent that keeps no record of its queue must have it there
_PERIOD = 0.25


class Courier:
    def __init__(self, store: Letters, session: LiveSession, writer: Writer) -> None:
        self.bell = Bell()
        self._store, self._session, self._writer = store, session, writer
        self._agent, self._readiness = session.agent, writer.readiness
        self._confirmer = Confirmer(store, session)
        self._waiting: dict[tuple[str, str], float] = {}  # for how long, by id and stage
        self._counted: float | None = None  # until when, or None while the count is paused
        # How often we have pressed the key that sends a message. After a restart we do not know.
        self._pressed: Counter[str] = Counter()
        session.stirs.listen(self._stirred)
        session.lookout.keep_pace(lambda: _PERIOD if self._next() else None)

    async def run(self) -> None:
        while True:
            try:
                await self._work()
            except Refusal as refusal:  # such as a full disk; what is stored stays as it was
                self._hold_up(refusal.message)
                await anyio.sleep(1)
                continue
            await self.bell.sleep(_PERIOD if self._waiting and self._counted else None)

    def _hold_up(self, cause: str) -> None:
        for letter in self._letters():
            if letter.stage in ("queued", *UNDER_WAY) and letter.note != cause:
                log.warning("A message for session %s is held up: %s", self._session.id, cause)
                self._store.remark(letter, cause)

    def _letters(self) -> list[Letter]:
        return self._store.open(self._session.id)

    def _stirred(self, _: None) -> None:
        if self._letters():
            self.bell.ring()

    def _next(self) -> Letter | None:
        """The message whose turn it is. One waits until the agent has owned up to the one before."""
        # An agent that hands its queue back to the composer would run two of them together.
        stages = ("typing", "entered", "queued") + (() if self._agent.habits.records_all else ("accepted",))
        due = [letter for letter in self._letters() if letter.stage in stages]
        return min(due, key=lambda letter: (letter.stage == "queued", not letter.steer), default=None)

    async def _work(self) -> None:
        if self._session.lookout.latest is None:
            return
        await self._confirmer.check()
        self._give_up()
        letter = self._next()
        if letter and letter.stage == "queued":
            await self._begin(letter)
        # After a crash or a hitch between the paste and the key. While the text is there, it has not gone.
        elif letter and letter.stage == "typing" and self._can_finish(letter):
            await self._enter(letter, again=True, resume=True)

    def _can_finish(self, letter: Letter) -> bool:
        try:
            held = self._readiness.holds(letter.wording())
        except Refusal:
            return False
        return held and self._pressed[letter.id] < self._agent.habits.submits

    async def _begin(self, letter: Letter) -> None:
        try:
            hindrance = self._hindrance(letter)
        except Refusal as refusal:  # an attachment is gone
            self._store.update(letter, stage="failed", note=refusal.message)
            self.bell.ring()
            return
        if hindrance:
            self._store.update(letter, note=hindrance)
            return
        binding, home = self._session.binding, str(self._session.lookout.witness.home)
        where = {"agent": self._agent.name, "home": home, "conversation": binding.conversation}
        again = letter.agent is not None
        del self._pressed[letter.id]
        self._store.update(letter, stage="typing", note=None, mark=binding.mark(), **where)
        await self._enter(letter, again=again, resume=False)

    def _hindrance(self, letter: Letter) -> str | None:
        # The same words in the composer are ours only if we have typed this message before.
        if self._readiness.holds(letter.wording()) and letter.agent:
            return None
        if obstacle := self._readiness.for_message():
            return obstacle.message
        patient = self._agent.habits.steers and not (letter.steer or is_command(letter.text))
        working = self._session.verdict.status == "working"
        return "It goes when this turn ends." if patient and working else None

    async def _enter(self, letter: Letter, *, again: bool, resume: bool) -> None:
        self.bell.ring()
        try:
            await self._writer.send(letter.wording(), steer=bool(letter.steer), again=again, resume=resume)
        except Unwritten as refusal:
            self._store.update(letter, stage="typing" if resume else "queued", note=refusal.message)
            if not again:
                self._store.update(letter, agent=None)
            await anyio.sleep(_PERIOD)
        except Unsubmitted as refusal:
            self._waiting.pop((letter.id, "typing"), None)
            self._store.update(letter, note=refusal.message)
            await anyio.sleep(_PERIOD if resume else 0)
        except Refusal as refusal:
            self._pressed[letter.id] += 1
            self._waiting.pop((letter.id, "typing"), None)
            if refusal.reason == "unknown_command":
                self._store.update(letter, stage="failed", note=refusal.message)
        else:
            self._pressed[letter.id] += 1
            if is_command(letter.text) and not self._agent.habits.records_all:
                self._store.update(letter, stage="delivered", note=ran(letter.text))
            else:
                self._store.update(letter, stage="entered", note=None)

    def _is_overdue(self, letter: Letter) -> bool:
        """Whether its silence means anything yet."""
        look = self._session.lookout.latest
        if letter.stage not in UNDER_WAY or look is None or look.reading.composer is None:
            return False  # a dialog can hide a composer that holds it
        # The agent's queue waits for the turn, and a command such as /compact is recorded at its end.
        patient = letter.stage == "accepted" or (letter.stage == "entered" and is_command(letter.text))
        return not patient or self._session.verdict.status == "idle"

    def _give_up(self) -> None:
        now, letters = anyio.current_time(), self._letters()
        self._pressed = Counter({letter.id: self._pressed[letter.id] for letter in letters})
        if (look := self._session.lookout.latest) and look.barrier:
            # Paused rather than restarted, or scrolling now and then would hold up the queue for good.
            self._counted = None
            return
        passed, self._counted = now - (self._counted or now), now
        timed = {(letter.id, letter.stage): letter for letter in letters if self._is_overdue(letter)}
        self._waiting = {key: self._waiting[key] + passed if key in self._waiting else 0 for key in timed}
        for key, letter in timed.items():
            self._reckon(letter, self._waiting[key])

    def _reckon(self, letter: Letter, waited: float) -> None:
        busy, submitted = self._session.verdict.status != "idle", letter.stage != "typing"
        if letter.stage == "entered" and busy and not self._agent.habits.records_all and waited > _UNRECORDED:
            self._store.update(letter, stage="accepted", note=f"In {self._agent.label}'s queue.")
        elif submitted and not busy and waited > _HANDED_BACK and self._can_finish(letter):
            self._store.update(letter, stage="typing", note=None)
        elif waited > _PATIENCE[letter.stage]:
            self._store.update(letter, stage="unknown", note=_UNSURE[letter.stage])
