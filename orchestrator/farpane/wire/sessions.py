"""Sessions, and the backends that host them."""

from typing import Literal

from farpane.wire.base import SessionParams, Time, Wire
from farpane.wire.dialogs import Dialog, Obstacle
from farpane.wire.hosts import HostState

Status = Literal["blocked", "working", "idle", "unknown"]


class Mode(Wire, frozen=True):
    """A permission mode."""

    id: str
    label: str
    asks: bool  # false when the agent may act in it without asking


class Controls(Wire, frozen=True):
    """How the agent is set. A field is null until the agent has shown it."""

    mode: Mode | None = None
    modes: tuple[Mode, ...] = ()  # what `session.mode` can switch to
    model: str | None = None
    effort: str | None = None
    pickers: tuple[str, ...] = ()  # what `session.picker` can open, such as "model" and "effort"
    takes_messages: bool = True  # false for an agent that has only its screen and keys
    steers: bool = False  # a message waits for the turn to end, unless it is sent with `steer`
    context_tokens: int | None = None
    context_window: int | None = None
    cost_usd: float | None = None


class Session(Wire, frozen=True):
    id: str
    agent: str  # "claude"
    agent_label: str  # "Claude Code"
    backend: str
    pane: str
    cwd: str
    project: str
    title: str
    status: Status
    since: Time  # when the status last changed
    conversation: str | None
    dialog: Dialog | None
    last_line: str = ""
    note: str | None = None  # why there is no conversation to show, or why the status is unknown
    ungated: bool = False  # the agent skips permissions
    obstacle: Obstacle | None = None
    identifiable: bool = False  # `session.identify` can find its conversation
    controls: Controls = Controls()
    attach: str = ""  # the shell command that shows this pane at the desk
    host: str | None = None  # null on this machine


class BackendState(Wire, frozen=True):
    name: str
    state: Literal["online", "offline", "missing"]  # offline: installed, but no server answers
    message: str | None = None  # what is wrong, with the next step


class SessionList(Wire, frozen=True):
    sessions: list[Session]
    backends: list[BackendState]  # this machine's
    hosts: tuple[HostState, ...] = ()
    polling: str | None = None  # why this machine's files are polled rather than watched, with the next step


class SessionChanged(Wire, frozen=True):
    session: Session


class SessionRemoved(Wire, frozen=True):
    id: str


class BackendsChanged(Wire, frozen=True):
    backends: list[BackendState]


class Stopped(Wire, frozen=True):
    returned: str | None = None  # a message that the agent had not begun, handed back for editing


class ModeParams(SessionParams, frozen=True):
    mode: str


class PickerParams(SessionParams, frozen=True):
    picker: str
