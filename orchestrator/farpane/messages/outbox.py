"""What clients can do with messages, and what becomes of those whose session has ended."""

import contextlib
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

import anyio

from farpane.agents.registry import AGENTS
from farpane.bell import Bell
from farpane.conversations.library import Conversations
from farpane.messages.confirmation import awaited, confirm, ran
from farpane.messages.courier import Courier
from farpane.messages.letters import UNDER_WAY, Letter, Letters
from farpane.refusal import Refusal
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer, check_length
from farpane.terminal.wrapping import squash
from farpane.uploads import find_upload
from farpane.wire.messages import Message, Receipt

_RETRY = 1.0


def _now() -> int:
    return int(time.time() * 1000)


class Outbox:
    def __init__(self, state: sqlite3.Connection, roster: Roster, conversations: Conversations) -> None:
        self._store = Letters(state, _now())
        self._roster, self._conversations = roster, conversations
        self._couriers: dict[str, Courier] = {}
        self._unsettled: set[str] = set()  # sessions that ended while nothing could be stored
        self._bell = Bell()
        self.changes = self._store.changes
        roster.accompany(self._carry, afterwards=self._settle)

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._settle_the_absent)
            while True:
                await self._bell.sleep()
                await anyio.sleep(_RETRY)
                unsettled, self._unsettled = self._unsettled, set()
                for session in unsettled - self._roster.ids():
                    await self._settle(session)

    def undelivered(self) -> list[Message]:
        return [letter.message() for letter in self._store.open()]

    def message(self, session: str, id: str) -> Message:
        return self._find(session, id).message()

    async def send(
        self, session: str, id: str, text: str, *, steer: bool = False, attachments: Sequence[str] = ()
    ) -> Receipt:
        await self._roster.surveyed()
        if (letter := self._store.find(session, id)) is None:
            live = self._checked(session, text, attached=bool(attachments))
            ids = " ".join(find_upload(upload).id for upload in attachments)
            letter = Letter(id, session, live.project, text, _now(), steer=steer, attachments=ids)
            self._store.add(letter)
            self._wake(session)
        return letter.receipt()

    def edit(self, session: str, id: str, text: str) -> Receipt:
        letter = self._changeable(session, id)
        self._checked(session, text, attached=bool(letter.attachments))
        if letter.stage == "unknown":
            raise Refusal("already_sent", "That message may have arrived. Send a new one instead.")
        self._store.update(letter, text=text)
        return letter.receipt()

    def steer(self, session: str, id: str) -> Receipt:
        letter = self._changeable(session, id)
        self._store.update(letter, steer=True)
        self._wake(session)
        return letter.receipt()

    async def retry(self, session: str, id: str) -> Receipt:
        await self._roster.surveyed()
        letter = self._find(session, id)
        if letter.stage in ("unknown", "failed") and not letter.dismissed:
            self._roster.session(session)
            self._store.update(letter, stage="queued", note=None)
            self._wake(session)
        return letter.receipt()

    def dismiss(self, session: str, id: str) -> Receipt:
        letter = self._find(session, id)
        if not letter.dismissed:
            cancelled = {"stage": "failed", "note": "Cancelled."} if letter.stage == "queued" else {}
            self._store.update(self._changeable(session, id), dismissed=True, **cancelled)
        return letter.receipt()

    def _checked(self, session: str, text: str, *, attached: bool) -> LiveSession:
        live = self._roster.session(session)
        check_length(text)
        live.agent.check(text)
        if not (attached or squash(text)):
            raise Refusal("empty_message", "The message is empty.")
        return live

    def _find(self, session: str, id: str) -> Letter:
        if (letter := self._store.find(session, id)) is None:
            raise Refusal("unknown_message", "That session has no message with that id.")
        return letter

    def _changeable(self, session: str, id: str) -> Letter:
        letter = self._find(session, id)
        if letter.stage in UNDER_WAY or letter.is_finished:
            raise Refusal("already_sent", "That message has already gone.")
        return letter

    def _wake(self, session: str) -> None:
        if courier := self._couriers.get(session):
            courier.bell.ring()
            self._roster.session(session).lookout.cue()

    async def _carry(self, session: LiveSession, writer: Writer) -> None:
        courier = self._couriers[session.id] = Courier(self._store, session, writer)
        try:
            await courier.run()
        finally:
            del self._couriers[session.id]

    async def _settle_the_absent(self) -> None:
        """Some sessions ended while Farpane was not running."""
        await self._roster.surveyed()
        if self._store.open():
            await self._roster.discovery.heard_from_all()
        for session in {letter.session for letter in self._store.open()} - self._roster.ids():
            await self._settle(session)

    async def _settle(self, session: str) -> None:
        try:
            await self._conclude(session)
        except Refusal:  # such as a full disk
            self._unsettled.add(session)
            self._bell.ring()

    async def _conclude(self, session: str) -> None:
        """The session has ended, so the transcript has had its last word."""
        for letter in awaited(self._store.open(session)):
            agent = AGENTS.get(letter.agent or "")
            if letter.is_finished or agent is None or agent.transcripts is None:
                continue
            home, conversation = Path(letter.home or ""), letter.conversation or ""
            attachment = self._conversations.attach(agent.transcripts, home, conversation, lambda: None)
            prompts = []
            with contextlib.closing(attachment), contextlib.suppress(Refusal):
                prompts = await attachment.prompts(letter.mark or 0)
            same = [each for each in self._store.open(session) if each.conversation == conversation]
            confirm(self._store, same, prompts, agent)
        for letter in self._store.open(session):
            if letter.stage == "queued":
                self._store.update(letter, stage="failed", note="The session ended before this was sent.")
            elif letter.stage in UNDER_WAY and letter.text.strip() in ("/exit", "/quit"):
                self._store.update(letter, stage="delivered", note=ran(letter.text))
            elif letter.stage in UNDER_WAY:
                self._store.update(
                    letter, stage="unknown", note="The session ended before it confirmed this."
                )
