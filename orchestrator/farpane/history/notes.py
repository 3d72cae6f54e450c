"""What Farpane itself remembers of a conversation. Nothing is written to the agent's files."""

import sqlite3

from farpane.history.outline import one_line
from farpane.sessions.session import LiveSession


class Notes:
    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state
        # By conversation; or by session, for one that has not shown its conversation yet.
        self.names: dict[str, str] = dict(state.execute("SELECT id, name FROM names"))

    def name_of(self, session: LiveSession) -> str | None:
        return self.names.get(session.id) or self.names.get(session.binding.conversation or "")

    def rename(self, session: LiveSession, name: str) -> None:
        self._set_name(session.binding.conversation or session.id, one_line(name))

    def bound(self, session: str, conversation: str, profile: str | None) -> None:
        """The session has shown its conversation."""
        if name := self.names.get(session):
            self._set_name(conversation, name)
            self._set_name(session, "")
        if profile is not None and profile != self.profile_of(conversation):
            self._state.execute("REPLACE INTO profiles VALUES (?, ?)", (conversation, profile))

    def profile_of(self, conversation: str) -> str | None:
        """The profile with which Farpane last ran it: empty for none, and None if it never has."""
        row = self._state.execute("SELECT name FROM profiles WHERE conversation = ?", (conversation,))
        return next((str(name) for (name,) in row), None)

    def _set_name(self, id: str, name: str) -> None:
        if name:
            self._state.execute("REPLACE INTO names VALUES (?, ?)", (id, name))
            self.names[id] = name
        else:
            self._state.execute("DELETE FROM names WHERE id = ?", (id,))
            self.names.pop(id, None)
