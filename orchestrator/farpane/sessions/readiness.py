"""Whether a session can be typed into now, going by its latest look."""

from farpane.agents.texts import Wording, chips
from farpane.sessions.looks import Look
from farpane.sessions.session import LiveSession
from farpane.wire.dialogs import Obstacle

_QUIET = 1.5  # seconds that a desk draft must lie still before it is set aside
_START_UP = 3.0  # and that a new agent gets to name its conversation

_DIALOG = Obstacle("dialog_open", "A dialog is open. Answer it first.")
_NO_PROMPT = Obstacle("not_ready", "The agent is not showing its prompt.")
_STARTING = Obstacle("not_ready", "The agent is still starting.")
TYPING = Obstacle("desk_typing", "Someone is typing at the desk.")
_DRAFT = Obstacle("desk_draft", "There is a half-typed message at the desk, and nowhere to set it aside.")


class Readiness:
    def __init__(self, session: LiveSession) -> None:
        self._session = session
        self._draft = ""
        self._drafted = 0.0
        session.lookout.looks.listen(self._see)

    @property
    def is_brief(self) -> bool:
        """Whether what keeps a message out will probably pass in a moment."""
        return self.for_message() in (_STARTING, TYPING)

    def for_keys(self) -> Obstacle | None:
        """What keeps keys from the composer."""
        look = self._session.lookout.latest
        if look is None:
            return _STARTING
        if look.barrier:
            return look.barrier
        if look.reading.status == "blocked" or look.stamp is not None:
            return _DIALOG
        return look.obstacle or (_NO_PROMPT if look.reading.composer is None else None)

    def for_message(self) -> Obstacle | None:
        look = self._session.lookout.latest
        if (obstacle := self.for_keys()) or look is None:
            return obstacle
        if look.report.conversation is None and look.at - self._session.began < _START_UP:
            return _STARTING
        if not self._draft:
            return None
        if look.at - self._drafted < _QUIET:
            return TYPING
        return None if self._session.agent.set_draft_aside(look.reading) else _DRAFT

    def holds(self, wording: Wording) -> bool:
        """Whether the composer has that in it, and nothing else."""
        look = self._session.lookout.latest
        if look is None or not look.draft or chips(look.draft) != chips(wording.text) + len(wording.images):
            return False
        return self._session.agent.holds(look.reading, wording.text)

    def _see(self, look: Look) -> None:
        if look.draft != self._draft:
            self._draft, self._drafted = look.draft, look.at
