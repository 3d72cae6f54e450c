"""Codex, as an Agent."""

from collections.abc import Mapping

from farpane.agents.codex import calls, keys, screen, witness
from farpane.agents.codex.commands import CodexCatalogue
from farpane.agents.codex.history import CodexHistory
from farpane.agents.codex.transcript import CodexTranscripts
from farpane.agents.protocol import Agent, Habits


class Codex(Agent):
    # With the thread's id in the title, a session that we start binds exactly.
    command = ("codex", "--no-daemon", "-c", 'tui.terminal_title=["activity","thread-id","project"]')
    transcripts = CodexTranscripts()
    history = CodexHistory()
    catalogue = CodexCatalogue()
    pickers: Mapping[str, str] = {"model": "/model", "permissions": "/permissions"}
    identify_command = "/status"
    habits = Habits(draw_lag=0.25, reports_waits=False, steers=True, submits=4, records_all=False)

    home = staticmethod(witness.config_folder)
    cue_folders = staticmethod(witness.cue_folders)
    announces = staticmethod(witness.announces)
    claim = staticmethod(witness.claim)
    read = staticmethod(screen.read_screen)
    asked_call = staticmethod(calls.asked_call)
    answer = staticmethod(keys.answer)
    type_message = staticmethod(keys.type_message)
    holds = staticmethod(keys.holds)
    submit = staticmethod(keys.submit)
    identify = staticmethod(keys.identify)
    quit_key = staticmethod(keys.quit_key)
    switch_mode = staticmethod(keys.switch_mode)

    def check(self, text: str) -> None:
        """Codex takes any text."""
