"""Runs in the pane of `farpane run`: starts the agent, and reports how it ended.

The command and its environment come from a private file, so neither tmux nor a process list sees the
values. Deleting that file takes the order. It imports nothing of Farpane's, to start at once.
"""

import contextlib
import json
import os
import signal
import sys
from collections.abc import Mapping, Sequence

ORDER = "order"
ENDING = "ending"
_OF_THE_PANE = ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")


def become(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Returns only if it cannot, with the status that a shell would give."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], list(command), environment)
    except FileNotFoundError:
        print(f"{command[0]}: command not found", file=sys.stderr, flush=True)
        return 127
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        return 126


def main(folder: str) -> None:
    with open(f"{folder}/{ORDER}", "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        command, environment, cwd, umask, tmux = json.load(file)
    os.unlink(file.name)  # noqa: PTH108
    os.chdir(cwd)
    os.umask(umask)
    environment |= {name: os.environ[name] for name in _OF_THE_PANE if name in os.environ}
    if not (agent := os.fork()):
        _take_terminal()
        os._exit(become(command, environment))
    status = _outlast(agent)

    import subprocess

    capture = [tmux, "-u", "capture-pane", "-p", "-e", "-J", "-S", "-", "-t", os.environ["TMUX_PANE"]]
    screen = subprocess.run(capture, capture_output=True).stdout.decode(errors="replace").rstrip()
    # The folder is gone if the terminal has closed.
    with contextlib.suppress(FileNotFoundError), open(f"{folder}/{ENDING}", "w") as ending:  # noqa: PTH123
        json.dump([status, screen], ending)


def _take_terminal() -> None:
    """As a shell's job would, so that Ctrl+C and Ctrl+Z reach the agent alone."""
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, os.getpid())
    signal.signal(signal.SIGTTOU, signal.SIG_DFL)


def _outlast(agent: int) -> int:
    # There is no shell here to type `fg` in, so a suspended agent is continued at once.
    while os.WIFSTOPPED(status := os.waitpid(agent, os.WUNTRACED)[1]):
        os.killpg(agent, signal.SIGCONT)
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    main(sys.argv[1])
