"""The steps that a scripted turn is made of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Think:
    text: str


@dataclass(frozen=True)
class Say:
    text: str
    seconds_per_line: float = 0.04


@dataclass(frozen=True)
class Read:
    path: str
    content: str


@dataclass(frozen=True)
class Bash:
    command: str
    description: str
    output: str = ""
    gated: bool = True
    seconds: float = 0.4  # a queued message ends the wait early


@dataclass(frozen=True)
class Edit:
    path: str
    before: str
    after: str


@dataclass(frozen=True)
class Ask:
    header: str
    question: str
    options: dict[str, str]  # label: description


@dataclass(frozen=True)
class StrangeMenu:
    """A fault: a menu unlike any of Claude Code's, which the status file does not mention."""


@dataclass(frozen=True)
class Secret:
    """A fault: a prompt that does not echo what is typed."""


Step = Think | Say | Read | Bash | Edit | Ask | StrangeMenu | Secret


@dataclass(frozen=True)
class Story:
    """How a session stands when the demo opens."""

    project: str
    title: str
    prompt: str
    past: tuple[Step, ...]  # already done, with every dialog accepted
    live: tuple[Step, ...] = ()
