"""Binding a process to its conversation through `<config>/sessions/<pid>.json`.

The file is found by the process's pid and checked against its start, because SIGKILL leaves it behind.
Nothing that a child process could inherit, such as TMUX_PANE, counts as evidence.
"""

import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import psutil

from farpane.agents.claude.modes import AUTO, BYPASS, CYCLE
from farpane.agents.invocations import may_be_interactive
from farpane.agents.protocol import Report, Witness, environ_of
from farpane.wire.sessions import Status

_STATUSES: dict[str | None, Status] = {
    "idle": "idle",
    "shell": "idle",
    "busy": "working",
    "waiting": "blocked",
}
_PROGRAM = re.compile(r"(^|/)claude(\.exe)?$|/claude/versions/[^/]+$|/claude-code/cli\.m?js$")
_NO_AUTO = re.compile(rb'"disableAutoMode"\s*:\s*"disable"')


class StatusFile(msgspec.Struct, frozen=True, rename="camel"):
    pid: int
    session_id: str | None = None
    cwd: str | None = None
    proc_start: str | int | None = None
    started_at: float | None = None
    kind: str = "interactive"
    name: str | None = None
    name_source: str | None = None
    status: str | None = None
    status_updated_at: float | None = None
    job_id: str | None = None
    parked_job_id: str | None = None


def config_folder(environ: Mapping[str, str]) -> Path:
    return Path(environ.get("CLAUDE_CONFIG_DIR") or Path(environ.get("HOME") or Path.home(), ".claude"))


def cue_folders(home: Path) -> Sequence[Path]:
    return [home / "sessions"]


def claim(family: Sequence[psutil.Process]) -> "ClaudeWitness | None":
    """The first process with a status file of its own; failing that, one still at its start-up dialogs."""
    found: list[tuple[tuple[bool, int, int], ClaudeWitness]] = []
    for process in family:
        with contextlib.suppress(psutil.Error, OSError):
            witness = ClaudeWitness(process)
            if rank := witness.rank():
                witness.survey_modes()
                # By name alone a wrapper looks the same, so there the innermost is taken.
                # While it starts, 2.1.358 also runs a brief child of the same name, in the root folder.
                depth = 0 if rank > 1 else -len(found) if process.cwd() == "/" else len(found)
                found.append(((process.status() != psutil.STATUS_STOPPED, rank, depth), witness))
    return max(found, key=lambda each: each[0])[1] if found else None


class ClaudeWitness(Witness):
    def __init__(self, process: psutil.Process) -> None:
        home = config_folder(environ_of(process))
        super().__init__(process, home if home.is_absolute() else Path(process.cwd(), home))
        self._arguments = process.cmdline()
        self._file = cue_folders(self.home)[0] / f"{process.pid}.json"
        self._reported = False
        self._parked = False

    def survey_modes(self) -> None:
        may_bypass = any(
            "dangerously-skip-permissions" in word or BYPASS.id in word for word in self._arguments
        )
        absent = [BYPASS] * (not may_bypass) + [AUTO] * self._forbids_auto()
        self.modes = tuple(mode for mode in CYCLE if mode not in absent)

    def _forbids_auto(self) -> bool:
        project = Path(self.process.cwd(), ".claude")
        for file in (self.home / "settings.json", project / "settings.json", project / "settings.local.json"):
            with contextlib.suppress(OSError):
                if _NO_AUTO.search(file.read_bytes()):
                    return True
        return False

    def rank(self) -> int:
        """2 with a status file, 1 by its name alone, 0 if it is no interactive Claude Code."""
        program = next((at for at, word in enumerate(self._arguments[:2]) if _PROGRAM.search(word)), None)
        if program == 1 and Path(self._arguments[0]).name not in ("node", "bun"):
            program = None  # an editor with a file of that name, or a wrapper whose child we will find
        rest = self._arguments[program + 1 :] if program is not None else []
        if not may_be_interactive("claude", rest):
            return 0
        with contextlib.suppress(msgspec.DecodeError):
            if file := read_status(self._file):
                return 2 * (file.kind == "interactive")
        return int(program is not None)

    def concerns(self, path: Path) -> bool:
        return path == self._file or (self._parked and path.parent == self._file.parent)

    def report(self, title: str, rumour: str | None) -> Report:
        try:
            file = read_status(self._file)
            if file is None:  # it is starting, or exiting
                return Report(torn=True) if self._reported else Report(rumour)
            self._reported, self._parked = True, bool(file.parked_job_id)
            if self._parked:
                file = self._job(file, title)
        except msgspec.DecodeError:
            return Report(torn=True)
        if file is None:
            return Report()
        return Report(
            conversation=file.session_id,
            cwd=file.cwd,
            title=file.name if file.name_source not in (None, "derived") else None,
            status=_STATUSES.get(file.status),
            stamp=int(file.status_updated_at or 0),
        )

    def _job(self, parked: StatusFile, title: str) -> StatusFile | None:
        """Left on an empty composer hands the session to a daemon, and the pane's own file freezes."""
        for path in self._file.parent.glob("*.json"):
            with contextlib.suppress(msgspec.DecodeError):
                # The pane can go on to attach to any other job. Its title names the one it shows.
                if (
                    (job := read_status(path))
                    and job.job_id == parked.parked_job_id
                    and title.endswith(job.name or "")
                ):
                    return job
        return None


def read_status(path: Path) -> StatusFile | None:
    """The file, provided that the process that wrote it still runs."""
    try:
        file = msgspec.json.decode(path.read_bytes(), type=StatusFile)
        return file if str(file.pid) == path.stem and _is_live(file) else None
    except (OSError, psutil.Error):
        return None


def _is_live(file: StatusFile) -> bool:
    if sys.platform == "linux" and file.proc_start is not None:
        # Ticks since boot, which unlike psutil's wall-clock time survive a step of the clock.
        stat = Path(f"/proc/{file.pid}/stat").read_bytes()
        return stat.rpartition(b")")[2].split()[19].decode() == str(file.proc_start)
    return (file.started_at or 0) / 1000 >= psutil.Process(file.pid).create_time() - 2
