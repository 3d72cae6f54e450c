"""Whether a process has its terminal. A live agent can lose it to the shell while its screen stays drawn."""

import sys
from pathlib import Path

import anyio


class Foreground:
    """psutil does not tell a terminal's foreground group."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._verified: str | None = None

    async def is_held(self, program: str) -> bool:
        """`program` is the backend's name for what is in front. Where asking is slow, it says when to."""
        if sys.platform == "linux":
            return _from_proc(self._pid)
        if program != self._verified:
            listed = await anyio.run_process(["ps", "-o", "pgid=,tpgid=", "-p", str(self._pid)], check=False)
            self._verified = program if len(set(listed.stdout.split())) == 1 else None
        return program == self._verified


def _from_proc(pid: int) -> bool:
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return False
    group, in_front = fields[2], fields[5]
    return group == in_front
