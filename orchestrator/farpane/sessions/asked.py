"""Looking up what the open dialog is about, since the screen wraps it and may have cut it."""

import contextlib
from collections.abc import Callable

import anyio

from farpane.agents.protocol import Agent
from farpane.agents.transcripts import ToolCall
from farpane.bell import Bell
from farpane.refusal import Refusal
from farpane.sessions.binding import Binding
from farpane.sessions.sheet import sheet
from farpane.sessions.verdict import Showing, Verdict
from farpane.wire.dialogs import Dialog


class Asked:
    def __init__(
        self, agent: Agent, verdict: Verdict, binding: Binding, on_change: Callable[[], None]
    ) -> None:
        self._agent, self._verdict, self._binding, self._on_change = agent, verdict, binding, on_change
        self.bell = Bell()
        self._found: tuple[str, ToolCall | None] = "", None  # a showing's id, and its call
        self._sheet: tuple[object, Dialog] | None = None

    def dialog(self) -> Dialog | None:
        if (showing := self._verdict.showing) is None:
            return None
        sources = showing.id, showing.dialog, self._call(showing)
        if self._sheet is None or self._sheet[0] != sources:
            self._sheet = sources, sheet(*sources)
        if sources[2] is None:
            self.bell.ring()  # a subagent's transcript raises no event
        return self._sheet[1]

    async def run(self) -> None:
        period = None
        while True:
            await self.bell.sleep(period)
            showing, attachment, period = self._verdict.showing, self._binding.attachment, None
            if showing is None or attachment is None or showing.dialog.kind not in ("permission", "plan"):
                continue
            age = anyio.current_time() - showing.since
            period = 0.06 if age < 1 else None
            # Until the transcript catches up, the call before could pass for a clipped one.
            if not showing.dialog.clipped or age >= self._agent.habits.transcript_lag:
                with contextlib.suppress(Refusal):
                    self._settle(
                        showing, self._agent.asked_call(showing.dialog, await attachment.open_calls())
                    )

    def _call(self, showing: Showing) -> ToolCall | None:
        return self._found[1] if self._found[0] == showing.id else None

    def _settle(self, showing: Showing, call: ToolCall | None) -> None:
        before = self._call(showing)
        if (before and before.parts) == (call and call.parts):
            return
        if before and showing.dialog.clipped:  # an answer already on its way was meant for something else
            self._verdict.retire()
        self._found = showing.id, call
        self._on_change()
