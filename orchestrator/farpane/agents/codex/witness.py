"""Binding a Codex process to its thread.

By default a shared daemon holds every rollout, and nothing maps a terminal to a thread. So we take the
threads that are loaded, strike out those that contradict the pane, and bind when one is left. When several
are, one that was proved earlier stands until a namesake is loaded, as /fork and /resume can do.
"""

import contextlib
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from farpane.agents.codex import threads
from farpane.agents.codex.evidence import Title, candidates
from farpane.agents.codex.screen import DEFAULT, PLAN
from farpane.agents.codex.transcript import thread_of
from farpane.agents.invocations import may_be_interactive
from farpane.agents.protocol import Report, Witness, environ_of
from farpane.agents.reading import Reading

_UNGATED = {"--dangerously-bypass-approvals-and-sandbox", "--yolo", "never"}
_RIVALS = 0.3  # seconds in which another pane may turn out to have been sent the same words
_LISTENING = 2.0
_NEWLY = 2.0  # a thread that has its name this soon after being loaded was forked or resumed
_SETTLING = 0.15
_NAMING = 1.0  # a title with no name yet proves less, and herdr is slow to pass a new one on


def config_folder(environ: Mapping[str, str]) -> Path:
    return Path(environ.get("CODEX_HOME") or Path(environ.get("HOME") or Path.home(), ".codex"))


def cue_folders(home: Path) -> Sequence[Path]:
    return [home, home / threads.LOCKS]


def announces(path: Path) -> bool:
    return path.parent.name == threads.LOCKS


def claim(family: Sequence[psutil.Process]) -> "CodexWitness | None":
    """The native program, not the Node launcher above it."""
    for process in family:
        with contextlib.suppress(psutil.Error, OSError):
            program, *arguments = process.cmdline() or [""]
            if Path(program).name == "codex":
                return CodexWitness(process, arguments) if may_be_interactive("codex", arguments) else None
    return None


class CodexWitness(Witness):
    modes = (DEFAULT, PLAN)

    def __init__(self, process: psutil.Process, arguments: Sequence[str]) -> None:
        super().__init__(process, config_folder(environ_of(process)))
        self._ungated = bool(_UNGATED.intersection(arguments))
        self._named = not any("terminal_title" in word for word in arguments)
        # Codex reads its config once, so a later edit says nothing about this process.
        with contextlib.suppress(OSError):
            self._named &= b"terminal_title" not in (self.home / "config.toml").read_bytes()
        self._loaded: set[str] | None = None
        self._opened = False
        self._met: dict[str, float] = {}
        self._alone = "--no-daemon" in arguments
        self._own: set[str] = set()
        self._fitting: tuple[set[str], float] = set(), 0.0
        self._proved: str | None = None
        self._sent: tuple[str, int, float] | None = None

    def concerns(self, path: Path) -> bool:
        # The state database is written along with each step of any turn.
        stirs = path.name.endswith("-wal") and path.name.startswith("state_")
        return path.parent == self.home and (stirs or path.name in (threads.HISTORY, "session_index.jsonl"))

    def sending(self, text: str) -> None:
        self._sent = text, threads.history_mark(self.home), time.monotonic()

    def saw(self, reading: Reading) -> None:
        self._opened |= reading.model is not None
        self._proved = reading.conversation or self._proved

    def report(self, title: str, rumour: str | None) -> Report:
        heading, now = Title.read(title), time.monotonic()
        # Until its own thread is loaded, only a neighbour's could fit.
        if not (self._opened or heading.name or heading.id_prefix):
            return Report(ungated=self._ungated)
        ids = self._survey()
        # Those that were there at the first look are no news.
        self._met = {id: self._met.get(id, now if self._met else 0) for id in ids}
        known = threads.describe(self.home, ids)
        named, known = self._named and known is not None, known or {}
        fitting = candidates(heading, ids, known, named=named)
        if any(id in known and now - self._met[id] < _NEWLY for id in fitting - self._fitting[0]):
            self._proved = None
        self._proved = self._received() or self._proved
        # The title and the database change a moment apart, and in between can point to a neighbour.
        if fitting != self._fitting[0]:
            self._fitting = fitting, now
        pending = now - self._fitting[1] < (_SETTLING if heading.name else _NAMING)
        if len(fitting) == 1 and (not pending or len(ids) == 1 or heading.id_prefix):
            (self._proved,) = fitting
        # Under the daemon, a hook names the pane that started it. Only a lone Codex's word counts.
        elif self._proved is None and rumour and (not ids or rumour in self._own):
            self._proved = rumour
        contradicted = ids and self._proved not in fitting and not pending
        conversation = None if contradicted else self._proved
        thread = known.get(conversation or "")
        return Report(
            conversation=conversation,
            cwd=thread.cwd if thread else None,
            title=thread.name.partition("\n")[0] if thread else heading.name if named else None,
            status="working" if heading.working else None,
            ungated=thread.ungated if thread else self._ungated,
            pending=pending or self._sent is not None,
        )

    def _survey(self) -> set[str]:
        """The threads that this process holds open or, if it holds none, all that are loaded."""
        loaded = threads.loaded(self.home)
        if loaded != self._loaded or not loaded or (self._alone and not self._own):
            self._loaded = loaded
            with contextlib.suppress(psutil.Error):
                paths = [Path(file.path) for file in self.process.open_files()]
                held = (path.stem if path.parent.name == threads.LOCKS else thread_of(path) for path in paths)
                self._own = {id for id in held if id and not id.startswith(".")}
        return self._own if self._own or self._alone else loaded

    def _received(self) -> str | None:
        """The one thread that our last message has turned up in."""
        if self._sent is None:
            return None
        text, mark, sent = self._sent
        if (waited := time.monotonic() - sent) < _RIVALS:
            return None
        found = threads.receivers(self.home, mark, text)
        if found or waited > _LISTENING:
            self._sent = None
        return found.pop() if len(found) == 1 else None
