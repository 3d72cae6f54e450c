"""What ssh is asked to do, and what its failures mean. Pure."""

import shlex

from farpane.machines.addresses import Address
from farpane.refusal import Refusal
from farpane.render.text import first_line, one_line

# Whatever the user's config says, the other machine is lent no key, ticket, display or port of this one.
_LEND_NOTHING = ("-a", "-k", "-x", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none")
# Nobody is there to answer a prompt. As a master, this connection would take others with it when it ends.
_UNATTENDED = ("-T", "-o", "BatchMode=yes", "-o", "ControlMaster=no", "-o", "PermitLocalCommand=no")
_SSH_FAILED = 255
_SHELL_COULD_NOT_RUN = (126, 127)


def link_command(address: Address) -> list[str]:
    program = address.program
    # The shell there expands a ~ only outside quotes.
    word = f"~/{shlex.quote(program[2:])}" if program.startswith("~/") else shlex.quote(program)
    return ["ssh", *_UNATTENDED, *_LEND_NOTHING, "--", address.destination, word, "rpc", "--stdio"]


def run_there(address: Address, command: str) -> str:
    """A shell command for this machine that runs `command` on that one, in a terminal."""
    word = one_line(command).replace("\\", "")  # in fish, a backslash could end the quotes
    return shlex.join(["ssh", "-t", *_LEND_NOTHING, "--", address.destination, word])


def diagnose(address: Address, status: int | None, complaints: str) -> Refusal:
    """Why ssh ended, from its exit status and the end of its stderr."""
    name, destination = address.name, address.destination
    said = first_line(one_line(complaints.strip().rpartition("\n")[2]), 200)
    if status in _SHELL_COULD_NOT_RUN:
        return Refusal(
            "farpane_missing",
            f"The shell on {name} cannot find {address.program}. Install Farpane there, or remove the host "
            "and add it again with `--farpane PATH`.",
        )
    if status != _SSH_FAILED:
        if "Farpane is not running" in complaints:
            fix = "Run `farpane` there, or `farpane service install` to keep it running."
            return Refusal("farpane_stopped", f"Farpane is not running on {name}. {fix}")
        if "No such command" in complaints:
            return mismatch(name, older=True)
    elif "Host key verification failed" in complaints:
        what = "has changed" if "HAS CHANGED" in complaints else "is not known yet"
        fix = f"Run `ssh {destination}` at the desk, and check the key."
        return Refusal("host_key", f"The host key of {name} {what}. {fix}")
    elif "Permission denied (" in complaints or "Too many authentication failures" in complaints:
        return Refusal(
            "login_failed",
            f"{name} refused the login. `ssh {destination}` must work with no prompt: "
            f"`ssh-copy-id {destination}` installs your key.",
        )
    return unreachable(address, said or "The connection closed")


def unreachable(address: Address, why: str) -> Refusal:
    fix = f"Check that it is awake, and that `ssh {address.destination}` works."
    return Refusal("unreachable", f"{address.name} cannot be reached. {why.rstrip('.')}. {fix}")


def mismatch(name: str, *, older: bool) -> Refusal:
    age, where = ("an older", "there") if older else ("a newer", "here")
    problem = f"{name} runs {age} Farpane, which this one cannot talk to."
    return Refusal("version_mismatch", f"{problem} Upgrade Farpane {where}, and restart it.")
