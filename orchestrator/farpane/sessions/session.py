"""One agent in one pane: what the looks and the transcript add up to."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator

import anyio
import psutil
from msgspec.structs import replace

from farpane.conversations.library import Conversations
from farpane.feed import Feed
from farpane.roots import project_name
from farpane.sessions.asked import Asked
from farpane.sessions.binding import Binding
from farpane.sessions.lookout import Lookout
from farpane.sessions.looks import Look
from farpane.sessions.verdict import BLINK, Verdict
from farpane.sessions.views import ActivityView, ScreenFeed
from farpane.wire.sessions import Controls, Session

_WHILE_BLOCKED = 0.5  # the agent's report does not change between stacked dialogs
_WHILE_WORKING = 0.25
_UNTITLED = "New conversation"


class LiveSession:
    def __init__(self, id: str, backend: str, lookout: Lookout, conversations: Conversations) -> None:
        self.id, self.lookout, self.agent = id, lookout, lookout.agent
        self.verdict = Verdict(self.agent.habits.deaf)
        self.binding = Binding(conversations, self.agent, lookout.witness, self._transcript_changed)
        self.screen_view = ScreenFeed(id, lookout)
        self.activity_view = ActivityView(id, lookout, self.verdict, self.binding)
        self.changes: Feed[Session] = Feed()
        self.stirs: Feed[None] = Feed()  # every look, and every change to the transcript
        self.described: Session | None = None  # until the first look
        self.given_name: Callable[[], str | None] = lambda: None  # the user's, in place of the title
        self.seen = anyio.Event()
        self.began = anyio.current_time()
        self._backend = backend
        self._controls = Controls(
            modes=lookout.witness.modes,
            pickers=tuple(self.agent.pickers),
            takes_messages=self.agent.transcripts is not None,
            steers=self.agent.habits.steers,
        )
        self._said: dict[str, str | None] = {}
        self._ungated = False
        self._trouble: str | None = None
        self._held = False
        self._results = 0
        self._asked = Asked(self.agent, self.verdict, self.binding, self.publish)
        self._cwd = ""
        with contextlib.suppress(psutil.Error):
            self._cwd = os.fsencode(lookout.witness.process.cwd()).decode(errors="replace")
        lookout.looks.listen(self._see)
        lookout.troubles.listen(self._lose_sight)
        lookout.keep_pace(self._pace)

    async def run(self) -> None:
        """Returns when the session has ended."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._asked.run)
            await self.lookout.run()
            tasks.cancel_scope.cancel()

    def close(self) -> None:
        self.lookout.end()
        self.binding.follow(None)
        self.seen.set()

    @property
    def project(self) -> str:
        return project_name(self._cwd)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep the half-way states of our own typing from clients."""
        self._held = True
        try:
            yield
        finally:
            self._held = False
            if self.lookout.latest:
                self.verdict.see(self.lookout.latest)
            self.publish()
            self.lookout.cue()

    def _pace(self) -> float | None:
        if (doubted := self.verdict.doubted_for(anyio.current_time())) is not None:
            return 0.002 if doubted < 0.05 else 0.012 if doubted < 1 else 0.1
        if self.verdict.status == "working" and not self.agent.habits.reports_waits:
            return _WHILE_WORKING
        return _WHILE_BLOCKED if self.verdict.status == "blocked" else None

    def _see(self, look: Look) -> None:
        self._trouble = None
        self._cwd = look.report.cwd or self._cwd
        if not look.report.torn:
            self.binding.follow(look.report.conversation, self._cwd)
        self.verdict.see(look)
        if look.reading.mode:
            self._controls = replace(self._controls, mode=look.reading.mode)
        self._ungated = next(
            each for each in (look.reading.ungated, look.report.ungated, self._ungated) if each is not None
        )
        self._note("effort", "screen", look.reading.effort)
        self._note("model", "screen", look.reading.model)
        self.publish()

    def _lose_sight(self, trouble: str) -> None:
        self._trouble = trouble
        self.verdict.spend()
        self.publish()

    def _transcript_changed(self) -> None:
        summary, attachment, showing = self.binding.summary, self.binding.attachment, self.verdict.showing
        self._note("model", "transcript", summary.model)
        self._note("effort", "transcript", summary.effort)
        results, self._results = self._results, attachment.results if attachment else 0
        if showing and self._results > results and not self._held:
            # A result that is not the late record of the dialog before may be this one's own, and then
            # what is on screen is a twin that nothing else tells from it.
            told_apart = showing.dialog.position or showing.dialog.context
            if not told_apart and anyio.current_time() - showing.since > 2 * BLINK:
                self.verdict.retire()
        if showing or not self.agent.habits.reports_waits:
            self.lookout.alert()
            self._asked.bell.ring()
        self.publish()

    def _note(self, control: str, source: str, value: str | None) -> None:
        """Of the sources that name a control's value, believe the one that changed last."""
        if value and self._said.get(f"{source} {control}") != value:
            self._said[f"{source} {control}"] = value
            self._controls = replace(self._controls, **{control: value})

    def publish(self) -> None:
        look = self.lookout.latest
        if look and not self._held and not self.lookout.ended:
            before, self.described = self.described, self._describe(look)
            if before != self.described:
                self.changes.publish(self.described)
            self.seen.set()
        self.stirs.publish(None)

    def _describe(self, look: Look) -> Session:
        summary, before = self.binding.summary, self.described
        status = "unknown" if self._trouble else self.verdict.status
        since = before.since if before else look.report.stamp
        if not since or (before and before.status != status):
            since = int(time.time() * 1000)
        return Session(
            id=self.id,
            agent=self.agent.name,
            agent_label=self.agent.label,
            backend=self._backend,
            pane=self.lookout.pane.id,
            cwd=self._cwd,
            project=self.project,
            title=self.given_name() or summary.title or look.report.title or summary.opening or _UNTITLED,
            status=status,
            since=since,
            conversation=self.binding.conversation,
            dialog=self._asked.dialog(),
            last_line=summary.last_line,
            note=self._trouble or self.binding.note,
            ungated=self._ungated,
            obstacle=look.notice,
            identifiable=self.binding.conversation is None and self.agent.identify_command is not None,
            attach=self.lookout.backend.attach_command(self.lookout.pane),
            controls=replace(
                self._controls,
                model=look.reading.model or self._controls.model,
                context_tokens=summary.context_tokens,
                context_window=summary.context_window,
                cost_usd=summary.cost_usd,
            ),
        )
