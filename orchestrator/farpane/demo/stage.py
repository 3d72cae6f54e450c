"""Where the demo plays: a scratch folder and a private tmux server, both gone afterwards."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from farpane.demo.stories import STORIES
from farpane.refusal import Refusal

_TMUX_SECONDS = 10


@contextmanager
def staged() -> Iterator[dict[str, str]]:
    """Start the demo's panes. Yields the environment in which Farpane sees them and nothing of the user's."""
    if not shutil.which("tmux"):
        raise Refusal("no_tmux", "The demo needs tmux. Install it (apt install tmux, or brew install tmux).")
    with ExitStack() as undo:
        root = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="farpane-demo-"))).resolve()
        environment = {
            "FARPANE_HOME": str(root / "farpane"),
            "FARPANE_TMUX_SOCKETS": str(root / "tmux"),
            "FARPANE_HERDR_SOCKETS": "",
            "CLAUDE_CONFIG_DIR": str(root / "claude"),
            "CODEX_HOME": str(root / "codex"),
        }
        undo.callback(_tmux, environment, "kill-server")
        for project in STORIES:
            (root / project).mkdir()
            undo.callback(_kill, _open_pane(environment, project, root / project))
        yield environment


def _open_pane(environment: dict[str, str], project: str, folder: Path) -> psutil.Process:
    session = ["new-session", "-d", "-s", project, "-x", "100", "-y", "40", "-P", "-F", "#{pane_pid}"]
    agent = [sys.executable, "-m", "farpane.demo.agent", "--story", project]
    done = _tmux(environment, *session, *agent, cwd=folder)
    if not done.stdout.strip().isdigit():
        raise Refusal("tmux_failed", f"tmux could not start the demo: {done.stderr.strip()}")
    return psutil.Process(int(done.stdout))


def _kill(agent: psutil.Process) -> None:
    # Left to the hang-up from tmux, it could still be writing while its folder is removed.
    with suppress(psutil.NoSuchProcess):
        agent.kill()


def _tmux(
    environment: dict[str, str], *command: str, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["tmux", "-u", "-f", os.devnull, "-S", environment["FARPANE_TMUX_SOCKETS"], *command],
        env=os.environ | environment,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=_TMUX_SECONDS,
    )
