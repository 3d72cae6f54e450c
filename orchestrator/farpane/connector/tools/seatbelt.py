"""The sandbox on macOS, by sandbox-exec. The last rule that matches an operation decides it."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from farpane.connector.tools.hard_links import shared
from farpane.connector.tools.running import Launch
from farpane.connector.tools.triggers import GIT_TRIGGERS, Triggers

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot"),
    *("/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Applications/Xcode.app"),
    *("/opt/homebrew", "/nix/store", "/private/etc/ssl", "/private/etc/hosts"),
    *("/private/var/db/timezone", "/private/var/select"),
)
_BASE = """(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata)
(allow signal process-info* (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))"""
_NETWORK = """(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(deny network-outbound (remote ip "localhost:*"))
(allow mach-lookup (global-name "com.apple.trustd.agent")
  (global-name "com.apple.SystemConfiguration.configd"))"""


@contextmanager
def sandbox(triggers: Triggers, private: Sequence[Path], network: bool) -> Iterator[Launch]:
    with tempfile.TemporaryDirectory(prefix="farpane-", ignore_cleanup_errors=True) as folder:
        scratch = os.path.realpath(folder)
        yield Launch(["/usr/bin/sandbox-exec", *arguments(triggers, private, network, scratch)], scratch)


def arguments(triggers: Triggers, private: Sequence[Path], network: bool, scratch: str) -> list[str]:
    """Paths are passed as parameters, so that no name can be read as a rule."""
    parameters: list[str] = []

    def rule(action: str, match: str, paths: Iterable[Path | str]) -> str:
        first = len(parameters)
        parameters.extend(map(str, paths))
        filters = " ".join(f'({match} (param "P{n}"))' for n in range(first, len(parameters)))
        return filters and f"({action} {filters})"  # a rule with no filter would match everything

    in_git = (folder / name for folder in sorted(triggers.git_folders) for name in sorted(GIT_TRIGGERS))
    rules = [
        _BASE,
        rule("allow file-read*", "subpath", _SYSTEM),
        rule("deny file-read-data", "subpath", private),
        rule("allow file-read* file-read-data", "literal", triggers.ignores),
        rule("allow file-read* file-read-data file-write*", "subpath", [triggers.root, scratch]),
        rule("deny file-write*", "subpath", [*triggers.frozen(), *sorted(triggers.absent), *in_git]),
        rule("deny file-write*", "subpath", shared(triggers.files)),
        rule("deny file-write*", "literal", [triggers.root, *triggers.pinned(), *triggers.links]),
        rule("deny file-read-data file-write*", "literal", sorted(triggers.channels)),
        "(deny file-link)",
        _NETWORK * network,
    ]
    definitions = (word for n, value in enumerate(parameters) for word in ("-D", f"P{n}={value}"))
    return ["-p", "\n".join(filter(None, rules)), *definitions]
