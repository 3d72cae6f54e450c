"""Starting, naming and closing sessions, and choosing the folder for a new one."""

from typing import Annotated

from msgspec import Meta

from farpane.wire.base import Params, SessionParams, Wire
from farpane.wire.hosts import HostParams
from farpane.wire.sessions import BackendState, Session


class AgentChoice(Wire, frozen=True):
    name: str  # "claude"
    label: str  # "Claude Code"


class ProfileChoice(Wire, frozen=True):
    """A profile in the config. Its arguments and environment never leave the server."""

    name: str
    agent: str


class Folder(Wire, frozen=True):
    path: str  # whole, with symlinks resolved
    name: str
    repository: bool  # it is in a git work tree, so a session there can have a worktree


class StartOptions(Wire, frozen=True):
    """What `session.start` can be given."""

    agents: list[AgentChoice]
    backends: list[BackendState]  # one that is `missing` cannot be used
    profiles: list[ProfileChoice]
    pinned: list[Folder]  # by name
    recent: list[Folder]  # the folders of the latest conversations, newest first, less the pinned
    roots: list[Folder]  # where browsing begins


class Subfolders(Wire, frozen=True):
    folder: Folder
    parent: str | None  # null at a root
    folders: list[Folder]  # by name
    truncated: bool  # there are more: narrow them with `prefix`


class Started(Wire, frozen=True):
    session: Session


class LaunchParams(Params, frozen=True, kw_only=True):
    message: str | None = None  # sent once the agent is ready, after any trust dialog
    backend: str | None = None
    profile: str | None = None


class StartParams(LaunchParams, frozen=True, kw_only=True):
    host: str | None = None  # null: this machine
    cwd: str
    agent: str  # with a profile, the profile's agent
    worktree: str | None = None  # a new branch, to check out in a new git worktree of `cwd`
    # The client's own. The same id again starts nothing and returns the same session. A refusal frees it.
    id: Annotated[str, Meta(min_length=1, max_length=128)] | None = None


class BrowseParams(HostParams, frozen=True, kw_only=True):
    path: str
    prefix: str = ""  # only names that begin so, in any case. Hidden folders show only for a prefix of "."


class PinParams(HostParams, frozen=True, kw_only=True):
    path: str
    pinned: bool


class RenameParams(SessionParams, frozen=True):
    name: Annotated[str, Meta(max_length=200)]  # empty goes back to the agent's own title
