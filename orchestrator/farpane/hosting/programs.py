"""Running other people's commands."""

import os
import shlex
import subprocess

from farpane.refusal import Refusal

PATIENCE = 30
# Outside a terminal, as under launchd, Tailscale's Mac app would otherwise open its window.
_AS_COMMANDS = {"TAILSCALE_BE_CLI": "1"}


def attempt(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
            env=os.environ | _AS_COMMANDS,
        )
    except subprocess.TimeoutExpired:
        problem = f"did not finish within {PATIENCE} seconds. Run it yourself to see what it waits for"
    except OSError as error:
        problem = f"could not be run: {error.strerror}"
    raise Refusal("program_failed", f"`{shlex.join(command)}` {problem}.")


def output(*command: str, fix: str = "") -> str:
    """Refuses, in the program's own words and with `fix`, unless it succeeds."""
    done = attempt(*command)
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split()) or f"status {done.returncode}"
        raise Refusal("program_failed", f"`{shlex.join(command)}` failed: {said.rstrip('.')}. {fix}".rstrip())
    return done.stdout
