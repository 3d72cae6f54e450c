"""Matching what a transcript says the agent received against the messages that we typed."""

from collections.abc import Iterable

from farpane.agents.protocol import Agent
from farpane.agents.texts import bare, is_command
from farpane.conversations.tail import Prompt
from farpane.messages.letters import UNDER_WAY, Letter, Letters
from farpane.sessions.session import LiveSession


class Confirmer:
    """Follows one live session's conversation for its messages."""

    def __init__(self, store: Letters, session: LiveSession) -> None:
        self._store, self._session = store, session
        self._scanned: tuple[str | None, int] = None, 0

    async def check(self) -> None:
        binding = self._session.binding
        for letter in self._store.open(self._session.id):
            if letter.stage in ("entered", "accepted"):
                self._keep_up(letter)
        conversation, letters = binding.conversation, awaited(self._store.open(self._session.id))
        letters = [letter for letter in letters if letter.conversation == conversation]
        # A transcript that has been cut short fills the same places again.
        end = binding.mark()
        scanned = min(self._scanned[1], end) if self._scanned[0] == conversation else 0
        self._scanned = conversation, scanned
        if not letters or binding.attachment is None:
            return
        since = max(scanned, min(letter.mark or 0 for letter in letters))
        prompts = await binding.attachment.prompts(since)
        confirm(self._store, [each for each in letters if not each.is_finished], prompts, self._session.agent)
        self._scanned = conversation, prompts[-1].position if prompts else min(since, end)

    def _keep_up(self, letter: Letter) -> None:
        conversation, showing = self._session.binding.conversation, self._session.verdict.showing
        if is_command(letter.text):
            # Neither a picker nor a change of conversation need leave a record where we are looking.
            opened = showing and showing.dialog.kind in ("picker", "trust", "unknown")
            if letter.stage == "entered" and (opened or letter.conversation != conversation):
                self._store.update(letter, stage="delivered", note=ran(letter.text))
        elif conversation and letter.conversation != conversation:  # the binding may only now have caught up
            self._store.update(letter, conversation=conversation, mark=0)
            self._scanned = None, 0


def ran(command: str) -> str:
    return f"Ran {command.split()[0]}."


def awaited(letters: Iterable[Letter]) -> list[Letter]:
    """Those that a transcript could yet confirm. One still under way has the better claim to a record."""
    typed = (letter for letter in letters if letter.stage in (*UNDER_WAY, "unknown") and letter.conversation)
    return sorted(typed, key=lambda letter: letter.stage == "unknown")


def confirm(store: Letters, letters: list[Letter], prompts: Iterable[Prompt], agent: Agent) -> None:
    """Each record confirms one message at most, however many have the same words."""
    for prompt in prompts:
        said = bare(prompt.text)
        for letter in awaited(letters):
            if (letter.mark or 0) >= prompt.position or not _is_about(prompt, said, letter):
                continue
            twins = [other for other in awaited(letters) if other is not letter and other.text == letter.text]
            if prompt.kind == "queued":
                store.update(letter, stage="accepted", note=f"In {agent.label}'s queue.")
                break
            if prompt.kind == "rejected":
                store.update(letter, stage="failed", note=f"{agent.label} has no command {prompt.text}.")
            else:
                note = ran(prompt.text) if prompt.kind == "command" else None
                store.update(letter, stage="delivered", note=note)
            for twin in twins:
                store.update(twin, mark=max(prompt.position, twin.mark or 0))
            break


def _is_about(prompt: Prompt, said: str, letter: Letter) -> bool:
    if not letter.mark and prompt.at is not None and prompt.at < letter.at:
        return False  # with no mark to go by, the same words may be an earlier message's
    if prompt.kind in ("command", "rejected"):
        # The agent completes a command's name, and knows some by several names.
        named = said.startswith(bare("".join(letter.text.split()[:1])))
        return is_command(letter.text) and (named or letter.stage in ("typing", "entered"))
    # The paths of attached files follow the text.
    same = said.startswith(bare(letter.text)) if letter.attachments else said == bare(letter.text)
    return same and not (prompt.kind == "queued" and letter.stage == "accepted")
