"""The tool that runs a command."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import Field

from farpane.connector.tools import bubblewrap, seatbelt
from farpane.connector.tools.disarming import disarming
from farpane.connector.tools.running import Launch, run
from farpane.connector.tools.triggers import Triggers, survey
from farpane.connector.tools.workspace import Workspace
from farpane.locations import config_file, state_folder
from farpane.projects.git import as_environment
from farpane.refusal import Refusal
from farpane.render.text import plain

MAX_SECONDS = 200  # claude.ai gives up on a call after 240
MAX_COMMAND = 100_000  # bytes; Linux takes 128 kB in one argument
MAX_LISTED = 20

_TRIAL_SECONDS = 30
_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
_LANG = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"  # each may lack the other's


def command_tool(sandboxed: bool) -> Callable[..., str]:
    def run_command(
        workspace: Workspace, command: str, seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] = 60
    ) -> str:
        """Run a bash command in the project's folder, for at most `seconds`. git works.

        In the sandbox only the project and a fresh $TMPDIR are writable, git's config and hooks are
        read-only, and the network is off unless list_projects says that it is on. There is no input,
        nothing stays running afterwards, and undo does not cover it.
        """
        if "\0" in command or len(command.encode()) > MAX_COMMAND:
            raise Refusal("bad_command", f"A command must be under {MAX_COMMAND:,} bytes, with no null.")
        with workspace.turn():
            triggers = survey(workspace.files.root)
            with (
                disarming(triggers, workspace.pending) as disarmed,
                _launch(triggers, workspace.project.network, sandboxed) as launch,
            ):
                status, output = run(launch, command, triggers.root, _environment(triggers), seconds)
        if sandboxed and status and output.startswith(("bwrap: ", "sandbox-exec: ")):
            raise bubblewrap.unavailable(output)
        report = "\n".join(filter(None, [plain(output).rstrip(), _notice(disarmed)]))
        if status is None:
            stopped = (
                f"The command was killed after {seconds:g} seconds. `seconds` can be up to {MAX_SECONDS}."
            )
            raise Refusal("timed_out", f"{stopped}\n{report}".rstrip())
        return f"{report}\n[exit status {status}]".lstrip("\n")

    return run_command


def try_sandbox() -> None:
    """Refuses unless a command runs in it, in an empty folder."""
    with tempfile.TemporaryDirectory(prefix="farpane-") as folder:
        triggers = survey(Path(folder).resolve())
        with _launch(triggers, network=False, sandboxed=True) as launch:
            status, output = run(launch, "true", triggers.root, _environment(triggers), _TRIAL_SECONDS)
    if status != 0:
        raise bubblewrap.unavailable(output)


@contextmanager
def _launch(triggers: Triggers, network: bool, sandboxed: bool) -> Iterator[Launch]:
    if sandboxed:
        private = [folder.resolve() for folder in (Path.home(), state_folder(), config_file().parent)]
        sandbox = seatbelt.sandbox if sys.platform == "darwin" else bubblewrap.sandbox
        with sandbox(triggers, private, network) as launch:
            yield launch
    else:
        with tempfile.TemporaryDirectory(prefix="farpane-", ignore_cleanup_errors=True) as scratch:
            yield Launch([], scratch)


def _environment(triggers: Triggers) -> dict[str, str]:
    # git would tidy up in the background, and be killed half way when the command ends.
    settings = {**triggers.carried, "gc.auto": "0", "maintenance.auto": "false"}
    if triggers.ignores:
        settings["core.excludesFile"] = str(triggers.ignores[0])
    environment = {"PATH": _PATH, "LANG": _LANG, "TERM": "dumb", "GIT_TERMINAL_PROMPT": "0"}
    return environment | as_environment(settings)


def _notice(disarmed: list[Path]) -> str:
    if not disarmed:
        return ""
    names = ", ".join(map(str, disarmed[:MAX_LISTED])) + ", …" * (len(disarmed) > MAX_LISTED)
    return f"[Disabled, since git or another program would act on it outside the sandbox: {names}]"
