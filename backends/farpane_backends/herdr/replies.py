"""The parts of herdr's replies that we read. Any other field is passed over."""

from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from farpane_backends.protocol import Occupant

Result = TypeVar("Result")

# "done" is idle, and not yet seen at the desk.
_STATUSES: dict[str, Literal["blocked", "working", "idle"]] = {
    "blocked": "blocked", "working": "working", "idle": "idle", "done": "idle",
}  # fmt: skip


class Failure(Struct):
    code: str
    message: str = ""


class Reply(Struct, Generic[Result]):
    """A result or an error. An event has neither."""

    result: Result | None = None
    error: Failure | None = None


class Done(Struct):
    type: str


class Pong(Struct):
    version: str
    protocol: int


class AgentSession(Struct):
    agent: str | None = None
    kind: str | None = None
    value: str | None = None


class Scroll(Struct):
    viewport_rows: Annotated[int, Meta(ge=0, lt=2**16)]


class PaneInfo(Struct):
    pane_id: str
    terminal_id: str
    tab_id: str
    agent: str | None = None
    agent_status: str = "unknown"
    agent_session: AgentSession | None = None
    terminal_title: str | None = None
    scroll: Scroll | None = None

    @property
    def occupant(self) -> Occupant | None:
        if self.agent is None:
            return None
        session = self.agent_session
        named = session and session.kind == "id" and session.agent in (None, self.agent)
        conversation = session.value if session and named else None
        return Occupant(self.agent, _STATUSES.get(self.agent_status, "unknown"), conversation)


class PaneList(Struct):
    panes: list[PaneInfo]


class OnePane(Struct):
    pane: PaneInfo


class Process(Struct):
    pid: int
    name: str


class ProcessInfo(Struct):
    shell_pid: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    foreground_process_group_id: int | None = None
    foreground_processes: list[Process] = []

    @property
    def foreground(self) -> str:
        """The name of the foreground job's leader, or of its first member once the leader has exited."""
        names = {process.pid: process.name for process in self.foreground_processes}
        return names.get(self.foreground_process_group_id or 0) or next(iter(names.values()), "")


class Processes(Struct):
    process_info: ProcessInfo


class Text(Struct):
    text: str


class Read(Struct):
    read: Text


class Workspace(Struct):
    root_pane: PaneInfo


class Layout(Struct):
    focused_pane_id: str


class Applied(Struct):
    layout: Layout
