"""The sandbox on Linux. It starts from nothing, because a socket on a read-only mount still answers."""

import platform
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from farpane.connector.tools import seccomp
from farpane.connector.tools.hard_links import shared
from farpane.connector.tools.running import Launch
from farpane.connector.tools.triggers import Triggers
from farpane.refusal import Refusal

SCRATCH_BYTES = 1_000_000_000

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
# Not all of /etc, which holds keys and passwords.
_SETTINGS = (
    *("alternatives", "ld.so.*", "passwd", "group", "nsswitch.conf", "localtime", "os-release", "fonts"),
    *("hosts", "resolv.conf", "services", "protocols", "mime.types", "java*", "python3*"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "pki/ca-trust", "pki/tls/certs"),
)


def unavailable(why: str) -> Refusal:
    return Refusal("no_sandbox", f"Commands are refused, because there is no sandbox. {why}")


@contextmanager
def sandbox(triggers: Triggers, private: Sequence[Path], network: bool) -> Iterator[Launch]:
    if not (bwrap := shutil.which("bwrap")):
        raise unavailable("The owner can install bubblewrap 0.8 or later.")
    if not (machine := seccomp.MACHINES.get(platform.machine())):
        raise unavailable(f"It does not support {platform.machine()} processors.")
    with tempfile.TemporaryFile() as program:
        program.write(seccomp.program(machine, network))
        program.seek(0)
        words = [
            *(bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
            *("--die-with-parent", "--new-session", "--as-pid-1", "--seccomp", program.fileno()),
            *["--share-net"] * network,
            *(word for mount in _mounts(triggers, private) for word in mount),
            *("--remount-ro", "/", "--chdir", triggers.root),
        ]
        yield Launch([*map(str, words)], "/tmp", [program.fileno()])


def _mounts(triggers: Triggers, private: Sequence[Path]) -> Iterator[tuple[object, ...]]:
    system = [Path("/", name) for name in _SYSTEM]
    for folder in system:
        if folder.is_symlink():
            yield "--symlink", folder.readlink(), folder
        else:
            yield "--ro-bind-try", folder, folder
    for pattern in _SETTINGS:
        for path in Path("/etc").glob(pattern):
            yield "--ro-bind-try", path, path
    for folder in private:
        if folder.is_dir() and not set(system).isdisjoint(folder.parents):
            yield "--tmpfs", folder
    yield "--proc", "/proc", "--dev", "/dev", "--size", SCRATCH_BYTES, "--tmpfs", "/tmp"
    # A mount point cannot be renamed or removed.
    for folder in (triggers.root, *triggers.pinned()):
        yield "--bind", folder, folder
    for path in (*triggers.frozen(), *shared(triggers.files), *triggers.ignores):
        yield "--ro-bind", path, path
    for path in triggers.channels:
        yield "--ro-bind", "/dev/null", path
