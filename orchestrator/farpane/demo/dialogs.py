"""The demo agent's dialogs: how each is drawn, and what keys do to it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from farpane.demo.keys import Key, edited
from farpane.demo.layout import BLUE, BOLD, GREEN, GREY, RED, styled, wrapped


class Answer(NamedTuple):
    choice: int | None  # None for Esc
    text: str = ""


class Dialog(Protocol):
    def rows(self, width: int) -> list[str]: ...

    def press(self, key: Key) -> Answer | None: ...


@dataclass
class Choices:
    """A list with a cursor. While `typed` is not None, the selected row is a text field."""

    labels: list[str]
    selected: int = 0
    typed: str | None = None

    def press(self, key: Key, digits: bool = True) -> Answer | None:
        match key.name:
            case "escape" | "ctrl+c":
                return Answer(None)
            case "enter":
                return Answer(self.selected, (self.typed or "").strip())
            case "up" | "down":
                self.selected = (self.selected + (1 if key.name == "down" else -1)) % len(self.labels)
                self.typed = None
            case _ if self.typed is not None:
                self.typed = edited(self.typed, key)
            case "text" if digits and key.text in "123456789"[: len(self.labels)]:
                return Answer(int(key.text) - 1)
        return None

    def row(self, index: int, label: str, width: int, margin: str, number: bool = True) -> list[str]:
        chosen = index == self.selected
        lead = f"{margin}{'❯' if chosen else ' '} {f'{index + 1}. ' if number else ''}"
        return wrapped(label, width, lead, BLUE if chosen else "")


@dataclass
class Permission:
    title: str
    subject: str
    body: list[str]
    question: str
    choices: Choices  # Yes first, No last

    def rows(self, width: int) -> list[str]:
        dashes = styled("╌" * width, GREY)
        rows = [
            _rule(width),
            styled(f" {self.title}", f"{BOLD};{BLUE}"),
            *wrapped(self.subject, width, " ", GREY),
        ]
        rows += ["", dashes, *(row for line in self.body for row in _body_rows(line, width)), dashes, ""]
        rows += wrapped(self.question, width, " ")
        choices = self.choices
        for index, label in enumerate(choices.labels):
            if index == choices.selected and choices.typed is not None:
                invitation = "and tell Claude what to do " + ("differently" if index else "next")
                label = f"{label}, {choices.typed or invitation}"
            rows += choices.row(index, label, width, " ")
        hint = "tab to amend · esc to cancel" if choices.typed is None else "esc to cancel"
        return [*rows, "", *wrapped(hint, width, " ", GREY)]

    def press(self, key: Key) -> Answer | None:
        if key.name == "tab" and self.choices.labels[self.choices.selected] in ("Yes", "No"):
            self.choices.typed = "" if self.choices.typed is None else None
            return None
        return self.choices.press(key)


class Question:
    def __init__(self, header: str, question: str, options: dict[str, str]) -> None:
        self._header, self._question, self._options = header, question, options
        self._choices = Choices([*options, "Type something else"])

    def rows(self, width: int) -> list[str]:
        choices = self._choices
        rows = [_rule(width), f"  {styled('Ask', BOLD)} · {self._header}", ""]
        rows += wrapped(self._question, width, "  ")
        for index, (label, description) in enumerate(self._options.items()):
            rows += [*choices.row(index, label, width, "  "), *wrapped(description, width, " " * 7, GREY)]
        rows += choices.row(len(self._options), choices.typed or choices.labels[-1], width, "  ")
        action = "select" if choices.typed is None else "submit"
        return [
            *rows,
            "",
            *wrapped(f"↑/↓ to navigate · enter to {action} · esc to cancel", width, "  ", GREY),
        ]

    def press(self, key: Key) -> Answer | None:
        choices, free = self._choices, len(self._options)
        answer = choices.press(key)
        if answer and answer.choice == free and not answer.text:
            choices.selected, answer = free, None
        if choices.selected == free and choices.typed is None:
            choices.typed = ""
        return answer


class Trust:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._choices = Choices(["No, exit", "Yes, I trust this folder"])

    def rows(self, width: int) -> list[str]:
        rows = [_rule(width), styled(" Trust this folder?", BOLD), "", *wrapped(self._folder, width, " "), ""]
        rows += [*wrapped("Files here can run code without asking.", width, " "), ""]
        for index, label in enumerate(self._choices.labels):
            rows += self._choices.row(index, label, width, " ", number=False)
        return [*rows, "", *wrapped("enter to confirm · esc to cancel", width, " ", GREY)]

    def press(self, key: Key) -> Answer | None:
        return self._choices.press(key, digits=False)


class Carousel:
    """A menu in a style that Claude Code has never used."""

    def __init__(self) -> None:
        self.choices = Choices(["north", "east", "south"])

    def rows(self, width: int) -> list[str]:
        shown = self.choices.labels[self.choices.selected]
        return ["*** Choose a region ***", f"    <<< {shown} >>>", "Arrows turn the dial. Return picks."]

    def press(self, key: Key) -> Answer | None:
        return self.choices.press(key, digits=False)


class Password:
    def __init__(self) -> None:
        self._typed = ""

    def rows(self, width: int) -> list[str]:
        return ["Password:"]

    def press(self, key: Key) -> Answer | None:
        self._typed = edited(self._typed, key)
        return {"enter": Answer(0, self._typed), "escape": Answer(None)}.get(key.name)


def disabled(rows: list[str], width: int) -> list[str]:
    """A dialog's rows as a draft leaves them: with no cursor, and with the way out in place of the hint."""
    hint_start = max((index for index, row in enumerate(rows) if not row), default=len(rows))
    kept = [row.replace(" ❯ ", "   ") for row in rows[:hint_start]]
    return [*kept, "", *wrapped("Send or clear your message to answer · ctrl+s to stash", width, "  ")]


def _rule(width: int) -> str:
    return styled("─" * width, BLUE)


def _body_rows(line: str, width: int) -> list[str]:
    """A command, or a diff's line, which starts with its number and its sign."""
    number, _, rest = line.partition(" ")
    style = {"+": GREEN, "-": RED}.get(rest[:1], "") if number.isdigit() else ""
    return wrapped(line, width, " ", style)
