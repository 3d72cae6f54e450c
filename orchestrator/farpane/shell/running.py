"""Running an agent in a tmux pane that looks like the terminal it was typed in."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from farpane.agents.invocations import is_interactive
from farpane.refusal import Refusal
from farpane.shell import valet

# A tmux server hands its first client's environment to every later pane, so it is told only these.
_FOR_TMUX = ("HOME", "PATH", "SHELL", "USER", "LOGNAME", "LANG", "LC_", "TERM", "COLORTERM", "TMUX_TMPDIR")
_SESSION_OPTIONS = {"status": "off", "prefix": "None", "prefix2": "None", "detach-on-destroy": "on"}


def run_agent(program: str, arguments: Sequence[str]) -> int:
    """Returns its exit status. After a Refusal it has not been run."""
    if _steps_aside(program, arguments) or not shutil.which(program):
        return run_bare(program, arguments)
    tmux = _tmux()
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with TemporaryDirectory(prefix="farpane-") as folder:
        order, ending = Path(folder, valet.ORDER), Path(folder, valet.ENDING)
        order.write_text(_order([program, *arguments], tmux[0]))
        complaint = _attend(tmux, folder)
        if _withdrawn(order):
            raise Refusal("backend_unreachable", f"tmux could not open a pane: {complaint or 'it ended'}.")
        if not ending.exists():
            print(
                f"Left {program}'s pane. If it still runs, `farpane attach` returns to it.", file=sys.stderr
            )
            return 1 if complaint else 0
        status, screen = json.loads(ending.read_bytes())
    if screen:  # tmux takes the pane's text away with it, and an agent's last words say how to resume
        print(f"{screen}\x1b[0m")
    return int(status)


def run_bare(program: str, arguments: Sequence[str]) -> int:
    return valet.become([program, *arguments], os.environ)


def _steps_aside(program: str, arguments: Sequence[str]) -> bool:
    return (
        os.environ.get("FARPANE_DISABLE", "") not in ("", "0")
        or any(map(os.environ.get, ("TMUX", "HERDR_PANE_ID")))
        or not all(map(os.isatty, (0, 1, 2)))
        or not is_interactive(program, arguments)
    )


def _tmux() -> list[str]:
    """A server of our own beside the user's, where discovery finds it; or the one that is named instead."""
    if not (program := shutil.which("tmux")):
        raise Refusal("backend_missing", "tmux is not installed. Install 3.2 or later.")
    if (named := os.environ.get("FARPANE_TMUX_SOCKETS")) is None:
        return [program, "-L", "farpane", "-f", str(Path(__file__).with_name("tmux.conf"))]
    if not (socket := next(filter(None, named.split(":")), None)):
        raise Refusal("backend_missing", "FARPANE_TMUX_SOCKETS is empty, so Farpane would see no tmux pane.")
    return [program, "-S", socket]


def _order(command: Sequence[str], tmux: str) -> str:
    try:
        folder = str(Path.cwd())
    except FileNotFoundError:
        raise Refusal("bad_folder", "The current folder no longer exists.") from None
    umask = os.umask(0o077)
    os.umask(umask)
    return json.dumps([command, dict(os.environ), folder, umask, tmux])


def _attend(tmux: Sequence[str], folder: str) -> str:
    """Stay attached until the pane closes or the user detaches. Returns tmux's complaint, if it has one."""
    command = [*tmux, "-u", "new-session", "--", sys.executable, "-I", "-S", valet.__file__, folder]
    for name, value in _SESSION_OPTIONS.items():
        command += [";", "set-option", name, value]
    command += [";", "set-option", "-w", "remain-on-exit", "off"]
    environment = {name: value for name, value in os.environ.items() if name.startswith(_FOR_TMUX)}
    # tmux draws on its standard input. Its output is only "[exited]".
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    return done.stderr.strip()


def _withdrawn(order: Path) -> bool:
    try:
        order.unlink()
    except FileNotFoundError:
        return False
    return True
