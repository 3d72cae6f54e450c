"""A session's conversation, which changes with /clear and /resume."""

import contextlib
from collections.abc import Callable
from functools import partial

from farpane.agents.protocol import Agent, Witness
from farpane.conversations.attachment import Attachment
from farpane.conversations.digest import Summary
from farpane.conversations.library import Conversations
from farpane.refusal import Refusal


class Binding:
    def __init__(
        self, conversations: Conversations, agent: Agent, witness: Witness, on_change: Callable[[], None]
    ) -> None:
        self._attach = partial(conversations.attach, home=witness.home, on_change=on_change)
        self._agent = agent
        self.conversation: str | None = None
        self.attachment: Attachment | None = None

    def follow(self, conversation: str | None, cwd: str | None = None) -> None:
        if conversation == self.conversation:
            return
        if self.attachment:
            self.attachment.close()
        self.conversation = self.attachment = None
        if conversation and (transcripts := self._agent.transcripts):
            with contextlib.suppress(Refusal):  # an id that could name no file
                self.attachment = self._attach(transcripts, conversation=conversation, cwd=cwd)
                self.conversation = conversation

    @property
    def summary(self) -> Summary:
        return self.attachment.summary if self.attachment else Summary()

    @property
    def note(self) -> str | None:
        if self._agent.transcripts is None:
            return f"Farpane cannot read {self._agent.label}'s conversations. Its screen and keys work."
        if self.attachment is None:
            return f"{self._agent.label} has not shown which conversation this is."
        return None if self.attachment.exists else "This conversation has no transcript yet."

    def mark(self) -> int:
        return self.attachment.mark() if self.attachment else 0
