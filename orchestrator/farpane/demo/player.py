"""Playing steps: each is shown on screen and recorded in the transcript, as Claude Code would."""

import asyncio
import difflib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from farpane.demo.console import Console
from farpane.demo.dialogs import Answer, Carousel, Choices, Dialog, Password, Permission, Question
from farpane.demo.layout import GREY
from farpane.demo.records import Json, Transcript
from farpane.demo.steps import Ask, Bash, Edit, Read, Say, Secret, Step, StrangeMenu, Think
from farpane.demo.view import Entry

RESULT = "  ⎿  "
_REJECTED = "The user doesn't want to proceed with this tool use."


class Declined(Exception):
    """A dialog was answered with No or Esc, perhaps with what to do instead."""

    def __init__(self, feedback: str = "") -> None:
        self.feedback = feedback


@dataclass
class Player:
    console: Console
    transcript: Transcript
    cwd: Path
    ask: Callable[[Dialog, str], Awaitable[Answer]]  # shows a dialog, and says in the status file what for
    queued: asyncio.Event
    live: bool  # otherwise nothing waits and nothing asks

    async def play(self, step: Step) -> None:
        match step:
            case Think():
                self.transcript.assistant({"type": "thinking", "thinking": step.text, "signature": ""})
            case Say():
                await self._say(step)
            case Read():
                self._read(step)
            case Bash():
                await self._bash(step)
            case Edit():
                await self._edit(step)
            case Ask():
                await self._question(step)
            case StrangeMenu():
                menu = Carousel()
                if (choice := (await self.console.ask(menu)).choice) is not None:
                    await self._say(Say(f"You chose {menu.choices.labels[choice]}."))
            case Secret():
                secret = (await self.console.ask(Password())).text
                await self._say(Say(f"Got a password of {len(secret)} characters."))

    def show(self, lead: str, text: str, style: str = "") -> None:
        self.console.view.history.append(Entry(lead, text, style))
        if self.live:
            self.console.draw()

    async def _say(self, step: Say) -> None:
        view, written = self.console.view, []
        place = len(view.history)
        view.streaming = True
        try:
            for line in step.text.split("\n"):
                written.append(line)
                view.history[place : place + 1] = [Entry("● ", "\n".join(written).replace("**", ""))]
                if self.live:
                    self.console.draw()
                    await asyncio.sleep(step.seconds_per_line)
        finally:  # an interrupted reply is recorded as far as it got
            view.streaming = False
            self.transcript.assistant({"type": "text", "text": "\n".join(written)})

    def _read(self, step: Read) -> None:
        path, lines = str(self.cwd / step.path), step.content.splitlines()
        call = self.transcript.tool_use("Read", file_path=path)
        file = {"filePath": path, "content": step.content, "numLines": len(lines), "startLine": 1}
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, 1))
        self.transcript.tool_result(call, numbered, {"type": "text", "file": file})
        self.show("  ", "Read 1 file", GREY)

    async def _bash(self, step: Bash) -> None:
        call = self.transcript.tool_use("Bash", command=step.command, description=step.description)
        self.show("● ", step.description)
        self.show(RESULT, f"$ {step.command}", GREY)
        if step.gated:
            wider = "Yes, and switch to auto mode · auto mode handles these prompts for you"
            choices = Choices(["Yes", wider, "No"])
            dialog = Permission(
                "Bash command", step.description, [step.command], "Do you want to proceed?", choices
            )
            await self._permit(call, dialog, "auto")
        if self.live:
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.queued.wait(), step.seconds)
            except asyncio.CancelledError:
                self._reject(call)
                raise
        self.transcript.tool_result(
            call, step.output, {"stdout": step.output, "stderr": "", "interrupted": False}
        )
        self.show(RESULT, step.output, GREY)

    async def _edit(self, step: Edit) -> None:
        path, hunk = str(self.cwd / step.path), _hunk(step.before, step.after)
        call = self.transcript.tool_use("Edit", file_path=path, old_string=step.before, new_string=step.after)
        self.show("● ", f"Update({step.path})")
        wider = "Yes, and switch to accept edits (auto-approve file edits) for this session (shift+tab)"
        question = f"Do you want to make this edit to {Path(path).name}?"
        dialog = Permission("Edit file", step.path, _numbered(hunk), question, Choices(["Yes", wider, "No"]))
        await self._permit(call, dialog, "acceptEdits")
        details = {
            "filePath": path,
            "oldString": step.before,
            "newString": step.after,
            "structuredPatch": [hunk],
        }
        self.transcript.tool_result(call, f"The file {path} has been updated.", details)
        self.show(RESULT, f"Updated {step.path}", GREY)

    async def _question(self, step: Ask) -> None:
        options = [{"label": label, "description": text} for label, text in step.options.items()]
        questions = [
            {"question": step.question, "header": step.header, "multiSelect": False, "options": options}
        ]
        call = self.transcript.tool_use("AskUserQuestion", questions=questions)
        answer = await self.ask(Question(step.header, step.question, step.options), "input needed")
        if answer.choice is None:
            raise self._reject(call)
        said = answer.text or list(step.options)[answer.choice]
        details = {"questions": questions, "answers": {step.question: said}}
        self.transcript.tool_result(call, f'"{step.question}"="{said}"', details)
        self.show("● ", "Answered Claude's questions:")
        self.show(RESULT, f"· {step.question} → {said}", GREY)

    async def _permit(self, call: str, dialog: Permission, granting_mode: str) -> None:
        view = self.console.view
        if not self.live or view.mode in ("auto", granting_mode):
            return
        answer = await self.ask(dialog, "permission prompt")
        if answer.choice == 1:
            view.mode = granting_mode
        elif answer.choice != 0:
            raise self._reject(call, answer.text)

    def _reject(self, call: str, feedback: str = "") -> Declined:
        denial = {"toolDenialKind": "user-rejected"} | ({"userFeedback": feedback} if feedback else {})
        content = f"{_REJECTED} The user said:\n{feedback}" if feedback else _REJECTED
        self.transcript.tool_result(call, content, "User rejected tool use", **denial)
        return Declined(feedback)


def _hunk(before: str, after: str) -> Json:
    """One hunk that spans the whole file."""
    old, new = before.splitlines(), after.splitlines()
    _, _, _, *lines = difflib.unified_diff(old, new, n=len(old), lineterm="")  # less its three header lines
    return {"oldStart": 1, "oldLines": len(old), "newStart": 1, "newLines": len(new), "lines": lines}


def _numbered(hunk: Json) -> list[str]:
    rows, old, new = [], 0, 0
    for line in hunk["lines"]:
        old += line[0] != "+"
        new += line[0] != "-"
        rows.append(f"{old if line[0] == '-' else new} {line}")
    return rows
