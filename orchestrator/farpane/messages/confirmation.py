"""Matching what a transcript says the agent received against the messages that we typed."""

from collections.abc import Iterable

from farpane.agents.protocol import Agent
from farpane.conversations.tail import Prompt
from farpane.messages.letters import UNDER_WAY, Letter, Letters
from farpane.terminal.wrapping import squash


def awaited(letters: Iterable[Letter]) -> list[Letter]:
    """Those that a transcript could yet confirm. One still under way has the better claim to a record."""
    typed = (letter for letter in letters if letter.stage in (*UNDER_WAY, "unknown") and letter.conversation)
    return sorted(typed, key=lambda letter: letter.stage == "unknown")


def confirm(store: Letters, letters: list[Letter], prompts: Iterable[Prompt], agent: Agent) -> None:
    """Each record confirms one message at most, however many have the same words."""
    for prompt in prompts:
        said = squash(prompt.text)
        for letter in awaited(letters):
            if (letter.mark or 0) >= prompt.position or not _is_about(prompt, said, letter, agent):
                continue
            twins = [other for other in awaited(letters) if other is not letter and other.text == letter.text]
            if prompt.kind == "queued":
                store.update(letter, stage="accepted", note=f"In {agent.label}'s queue.")
                break
            if prompt.kind == "rejected":
                store.update(letter, stage="failed", note=f"{agent.label} has no command {prompt.text}.")
            else:
                note = f"Ran {prompt.text.partition(' ')[0]}." if prompt.kind == "command" else None
                store.update(letter, stage="delivered", note=note)
            for twin in twins:
                store.update(twin, mark=max(prompt.position, twin.mark or 0))
            break


def _is_about(prompt: Prompt, said: str, letter: Letter, agent: Agent) -> bool:
    if prompt.kind in ("command", "rejected"):
        # The agent completes a command's name, and knows some by several names.
        named = said.startswith(squash(letter.text.split()[0]))
        return agent.is_command(letter.text) and (named or letter.stage in ("typing", "entered"))
    return said == squash(letter.text) and not (prompt.kind == "queued" and letter.stage == "accepted")
