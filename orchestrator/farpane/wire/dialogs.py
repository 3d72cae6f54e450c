"""Dialogs: anything on screen that waits for a choice."""

from typing import Literal

from farpane.wire.base import SessionParams, Wire

DialogKind = Literal["permission", "question", "plan", "picker", "trust", "unknown"]
# accept: this one call. widen: grants more than this call. reject: declines it.
# choose: one answer among equals. toggle: flips a check box. submit: ends a question.
Effect = Literal["accept", "widen", "reject", "choose", "toggle", "submit"]


class Option(Wire, frozen=True):
    id: str
    label: str  # whole, in the terminal's words
    effect: Effect = "choose"
    description: str | None = None
    text: Literal["none", "optional", "required"] = "none"  # whether an answer carries `text`
    checked: bool | None = None  # a check box's state, or true on a picker's value in force


class Tab(Wire, frozen=True):
    """One of several questions asked together."""

    label: str
    active: bool
    answered: bool


class Obstacle(Wire, frozen=True):
    """Why no key can be pressed safely now."""

    reason: str
    message: str
    remedy: str | None = None  # the label of a button that calls `session.unblock`


class Dialog(Wire, frozen=True):
    id: str  # names one showing; an identical dialog shown later has another
    kind: DialogKind
    title: str
    options: tuple[Option, ...]  # empty when only the screen view can answer
    question: str | None = None
    html: str = ""  # the command, diff, plan or explanation
    clipped: bool = False  # `html` lacks a part that the terminal has cut off
    tabs: tuple[Tab, ...] = ()
    position: str | None = None  # "1 of 2", when dialogs are stacked
    subagent: str | None = None  # the subagent that asks


class DialogParams(SessionParams, frozen=True):
    dialog: str


class AnswerParams(DialogParams, frozen=True):
    option: str
    text: str | None = None
