"""The demo agent's life: messages become turns, one at a time."""

import asyncio
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from farpane.demo.console import Console
from farpane.demo.dialogs import Answer, Dialog, Trust
from farpane.demo.layout import GREY, ORANGE
from farpane.demo.player import RESULT, Declined, Player
from farpane.demo.records import StatusFile, Transcript
from farpane.demo.steps import Step, Story
from farpane.demo.stories import AFTER_FEEDBACK
from farpane.demo.view import Entry

_THINKING_SECONDS = 0.3


class DemoSession:
    def __init__(
        self,
        console: Console,
        config_dir: Path,
        story: Story | None,
        turn_for: Callable[[str], Sequence[Step]],
    ) -> None:
        self._console = console
        self._view = console.view
        self._config_dir = config_dir
        self._story = story
        self._turn_for = turn_for
        self._cwd = Path.cwd()
        self._transcript = Transcript(config_dir, self._cwd)
        self._status = StatusFile(config_dir, self._cwd, story.title if story else "Demo session")
        self._queued = asyncio.Event()
        self._turn: asyncio.Task[None] | None = None

    async def run(self, trust_after: float | None) -> None:
        """Returns when the agent exits."""
        if trust_after is not None:
            await asyncio.sleep(trust_after)
            if (await self._console.ask(Trust(str(self._cwd)))).choice != 1:
                return
        self._view.history.append(Entry("✻ ", f"Farpane demo agent\n{self._cwd}", ORANGE))
        self._view.ready = True
        try:
            if self._story:
                await self._tell(self._story)
            while (message := await self._next_message()).strip() != "/exit":
                if message.lstrip().startswith("/"):
                    self._command(message.strip())
                else:
                    await self._take_turn(self._turn_for(message))
        finally:
            self._status.remove()

    def submit(self, message: str) -> None:
        if self._turn:
            self._transcript.queue("enqueue", content=message)
        self._view.queue.append(message)
        self._queued.set()

    def interrupt(self) -> None:
        if self._turn and not self._view.dialog:
            self._turn.cancel()

    async def _tell(self, story: Story) -> None:
        self._prompt(story.prompt, "typed")
        self._transcript.note("ai-title", aiTitle=story.title)
        for step in story.past:
            await self._player(live=False).play(step)
        if story.live:
            await self._take_turn(story.live)

    async def _next_message(self) -> str:
        waited = bool(self._view.queue)
        if waited:
            self._transcript.queue("dequeue")
        else:
            self._queued.clear()
            self._report("idle")
            await self._queued.wait()
        message = self._view.queue.pop(0)
        if not self._view.queue:
            self._queued.clear()
        if not message.lstrip().startswith("/"):
            self._prompt(message, "queued" if waited else "typed")
        return message

    def _prompt(self, message: str, source: str) -> None:
        self._view.history.append(Entry("❯ ", message))
        self._transcript.prompt(message, source, self._view.mode)

    def _command(self, line: str) -> None:
        name, _, arguments = line.partition(" ")
        output = "The demo agent knows only /clear and /exit."
        if name == "/clear":
            self._transcript, output = Transcript(self._config_dir, self._cwd), ""
            self._view.history.clear()
        self._transcript.user(
            f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>"
        )
        self._transcript.user(f"<local-command-stdout>{output}</local-command-stdout>")
        self._view.history += [Entry("❯ ", line), Entry(RESULT, output or "(no content)", GREY)]

    async def _take_turn(self, steps: Sequence[Step]) -> None:
        began = self._view.working_since = time.monotonic()
        self._report("busy")
        turn = self._turn = asyncio.create_task(self._play(steps))
        while not (await asyncio.wait([turn], timeout=1))[0]:
            if not self._view.dialog:
                self._console.draw()  # the spinner
        self._turn = self._view.working_since = None
        declined = not turn.cancelled() and isinstance(turn.exception(), Declined)
        if turn.cancelled() or declined:
            marker = f"[Request interrupted by user{' for tool use' if declined else ''}]"
            self._transcript.user([{"type": "text", "text": marker}])
            self._view.history.append(Entry("∷ ", "Interrupted · What should Claude do instead?", GREY))
        else:
            turn.result()
            seconds = time.monotonic() - began
            self._transcript.chain("system", subtype="turn_duration", durationMs=int(seconds * 1000))
            self._view.history.append(Entry("✻ ", f"Worked for {seconds:.0f}s", GREY))

    async def _play(self, steps: Sequence[Step]) -> None:
        player = self._player(live=True)
        await asyncio.sleep(_THINKING_SECONDS)
        try:
            for step in steps:
                await player.play(step)
        except Declined as declined:
            if not declined.feedback:
                raise
            await player.play(AFTER_FEEDBACK)

    def _player(self, live: bool) -> Player:
        return Player(self._console, self._transcript, self._cwd, self._ask, self._queued, live)

    async def _ask(self, dialog: Dialog, waiting_for: str) -> Answer:
        self._status.write(self._transcript.id, "waiting", waiting_for)
        answer = await self._console.ask(dialog)
        self._report("busy")
        return answer

    def _report(self, status: str) -> None:
        self._console.draw()
        self._status.write(self._transcript.id, status)
