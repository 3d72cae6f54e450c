"""Shell functions that send plain `claude` and `codex` through `farpane run`.

They go in one marked block at the end of the shell's start-up file. Its first line records what else had to
be added, so that removing it restores the file byte for byte.
"""

import contextlib
import os
import pwd
import re
import shlex
import sys
from pathlib import Path

from farpane.agents.invocations import PROGRAMS
from farpane.refusal import Refusal
from farpane.saving import contents, save

SHELLS = ("bash", "zsh", "fish")

_BEGIN, _END = "# >>> farpane shim", "# <<< farpane shim"
_BLOCK = re.compile(rf"(?ms)\n?^{_BEGIN}(?: \(made (\d+)\))?\r?$.*?^{_END}\r?$\n?".encode())
# A function of the user's own, which may name another account, is left in charge.
# The agent still starts if Farpane is removed first. Unlike `name()`, `function name` survives an alias.
_FUNCTION = """\
typeset -f {name} >/dev/null || function {name} {{
  if [ -x {python} ] && [ -f {entry} ]; then
    {python} -E -P -m farpane.shell {name} "$@"
  else
    command {name} "$@"
  fi
}}
"""
_FISH_FUNCTION = """\
functions -q {name}; or function {name}
  if test -x {python}; and test -f {entry}
    {python} -E -P -m farpane.shell {name} $argv
  else
    command {name} $argv
  end
end
"""


def login_shell() -> str:
    shell = Path(os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell).name
    if shell not in SHELLS:
        raise Refusal(
            "unknown_shell",
            f"The shim is for {', '.join(SHELLS)}. In {shell}, alias `claude` to `farpane run claude`.",
        )
    return shell


def install_shim(shell: str) -> Path:
    file = _start_up_files(shell)[0]
    _remove_from(file)
    made = sum(not each.exists() for each in (file, *file.parents))
    where = {"python": sys.executable, "entry": str(Path(__file__).with_name("__main__.py"))}
    quoted = {name: shlex.quote(path) for name, path in where.items()}
    function = _FISH_FUNCTION if shell == "fish" else _FUNCTION
    functions = "".join(function.format(name=name, **quoted) for name in PROGRAMS)
    block = f"\n{_BEGIN}{f' (made {made})' if made else ''}\n{functions}{_END}\n"
    save(file, (contents(file) or b"") + os.fsencode(block))
    return file


def uninstall_shim() -> list[Path]:
    """From every shell, since the user may have changed theirs. Returns the files that had it."""
    return [file for shell in SHELLS for file in _start_up_files(shell) if _remove_from(file)]


def _start_up_files(shell: str) -> list[Path]:
    """The first is where the shim goes."""
    home = Path.home()
    if shell == "zsh":
        return [Path(os.environ.get("ZDOTDIR") or home, ".zshrc")]
    if shell == "fish":
        return [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "fish/conf.d/farpane.fish")]
    if sys.platform != "darwin":
        return [home / ".bashrc"]
    # Terminals on macOS open login shells, which read only the first of these that exists.
    profiles = [home / name for name in (".bash_profile", ".bash_login", ".profile")]
    return sorted(profiles, key=lambda file: not file.exists())


def _remove_from(file: Path) -> bool:
    data = contents(file) or b""
    if not (block := _BLOCK.search(data)):
        if _BEGIN.encode() in data:
            raise Refusal("shim_edited", f"The shim in {file} has lost its last line. Remove it by hand.")
        return False
    before, after = data[: block.start()], data[block.end() :]
    rest = before + (b"\n" if before and after and not before.endswith(b"\n") else b"") + after
    made = 0 if rest else int(block[1] or 0)
    save(file, None if made else rest)
    with contextlib.suppress(OSError):  # a folder that has other files by now
        for folder in file.parents[: max(made - 1, 0)]:
            folder.rmdir()
    return True
