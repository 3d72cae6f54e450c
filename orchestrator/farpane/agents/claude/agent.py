"""Claude Code, as an Agent."""

from collections.abc import Mapping

from farpane.agents.claude import calls, keys, pasting, screen, witness
from farpane.agents.claude.commands import ClaudeCatalogue
from farpane.agents.claude.history import ClaudeHistory
from farpane.agents.claude.transcript import ClaudeTranscripts
from farpane.agents.protocol import Agent, Habits


class ClaudeCode(Agent):
    command = ("claude",)
    transcripts = ClaudeTranscripts()
    history = ClaudeHistory()
    catalogue = ClaudeCatalogue()
    pickers: Mapping[str, str] = {"model": "/model", "effort": "/effort"}
    habits = Habits(deaf=0.2, transcript_lag=0.25)

    home = staticmethod(witness.config_folder)
    cue_folders = staticmethod(witness.cue_folders)
    claim = staticmethod(witness.claim)
    read = staticmethod(screen.read_screen)
    asked_call = staticmethod(calls.asked_call)
    check = staticmethod(pasting.check)
    answer = staticmethod(keys.answer)
    set_draft_aside = staticmethod(keys.set_draft_aside)
    type_message = staticmethod(keys.type_message)
    holds = staticmethod(keys.holds)
    submit = staticmethod(keys.submit)
    interrupt = staticmethod(keys.interrupt)
    clear_draft = staticmethod(keys.clear_draft)
    switch_mode = staticmethod(keys.switch_mode)
