"""git, run so that it takes no lock, changes nothing and starts no program that a repository names."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

from farpane.refusal import Refusal

PATIENCE = 20  # seconds
MAX_OUTPUT = 64_000_000

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    # A partial clone would otherwise fetch what it lacks, by whatever command its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "LC_ALL": "C",
}
_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.preloadIndex": "false",  # its twenty threads would leave the server no core
    "diff.suppressBlankEmpty": "false",
}
# Looking inside a submodule would run git under that one's config.
NO_SUBMODULES = "--ignore-submodules=dirty"


def outside_environment() -> dict[str, str]:
    """Ours, without GIT_DIR and its kin, which would point git at some other repository."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }


def as_environment(settings: dict[str, str]) -> dict[str, str]:
    """Not -c, which cannot take a name that holds an equals sign."""
    environment = {"GIT_CONFIG_COUNT": str(len(settings))}
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment


class Git:
    """Refuses with `not_a_repository` if `folder` is in none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = dict(_SETTINGS)
        inside, _, prefix = self.run("rev-parse", "--is-inside-work-tree", "--show-prefix").partition(b"\n")
        if inside != b"true":
            raise self._no_repository()
        self.prefix = prefix.removesuffix(b"\n")  # of `folder`, from the top of the repository
        # No switch turns filters off, so each one that is configured is blanked.
        for key in self.run("config", "-z", "--list", "--name-only").split(b"\0"):
            if key.startswith(b"filter."):
                self._settings[os.fsdecode(key)] = ""

    def run(self, *arguments: str, limit: int = MAX_OUTPUT) -> bytes:
        """Its output. If that is longer than `limit`, git is stopped and one byte more is returned."""
        with tempfile.TemporaryFile() as errors, self._start(arguments, errors.fileno()) as process:
            assert process.stdout
            timer = threading.Timer(PATIENCE, process.kill)
            timer.start()
            try:
                output = process.stdout.read(limit + 1)
                if len(output) > limit:
                    process.kill()
                elif process.wait():
                    errors.seek(0)
                    raise self._failure(process.returncode, errors.read(2000).decode(errors="replace"))
            finally:
                timer.cancel()
        return output

    def base(self) -> str:
        """What changes are measured from: the last commit, or the empty tree before the first."""
        found = self.run("rev-parse", "--revs-only", "HEAD") or self.run(
            "hash-object", "-t", "tree", "--stdin"
        )
        return found.decode().strip()

    def _start(self, arguments: Iterable[str], errors: int) -> subprocess.Popen[bytes]:
        environment = outside_environment() | _ENVIRONMENT | as_environment(self._settings)
        try:
            return subprocess.Popen(
                ["git", "-C", self._folder, *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except FileNotFoundError:
            raise Refusal("git_missing", "Install git on this machine to see changes.") from None

    def _failure(self, status: int, said: str) -> Refusal:
        if "not a git repository" in said:
            return self._no_repository()
        if status < 0:
            return Refusal("git_failed", f"git did not answer within {PATIENCE} seconds.")
        return Refusal("git_failed", "git failed: " + said.removeprefix("fatal: ").partition("\n")[0])

    def _no_repository(self) -> Refusal:
        return Refusal("not_a_repository", f"{self._folder} is not in a git repository.")
