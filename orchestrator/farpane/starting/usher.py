"""Runs in a new pane once the login shell has set its environment, and becomes the agent.

What to run comes from a private file, so no shell parses it and no process lists it among its arguments.
Deleting that file takes the order: the server withdraws one in the same way, and only one of them can.
It imports nothing of Farpane's, to start at once.
"""

import json
import os
import signal
from pathlib import Path

ORDER = "FARPANE_ORDER"
PYTHON = "FARPANE_PYTHON"
SCRIPT = "FARPANE_USHER"
FAILURE = "failure"  # a file beside the order


def main() -> None:
    path = Path(os.environ[ORDER])
    order = json.loads(path.read_bytes())
    path.unlink()
    environ = {name: value for name, value in os.environ.items() if name not in (ORDER, PYTHON, SCRIPT)}
    environ |= order["environment"] | {order["pid_variable"]: str(os.getpid()), "PWD": order["folder"]}
    if order["home"]:
        _choose_home(environ, **order["home"])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.chdir(order["folder"])  # the shell's start-up files may have left it
        os.execvpe(order["command"][0], order["command"], environ)
    except OSError as error:
        path.with_name(FAILURE).write_text(str(error.strerror))


def _choose_home(environ: dict[str, str], variable: str, wanted: str, usual: str) -> None:
    """Naming the usual folder is not harmless: Claude Code then looks elsewhere for its login."""
    if os.path.realpath(environ.get(variable) or usual) == os.path.realpath(wanted):
        return
    if os.path.realpath(wanted) == os.path.realpath(usual):
        del environ[variable]
    else:
        environ[variable] = wanted


if __name__ == "__main__":
    main()
