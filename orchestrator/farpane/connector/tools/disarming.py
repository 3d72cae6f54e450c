"""Takes back the triggers that a command made. A mount can guard only a file that exists beforehand."""

import json
import logging
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from farpane.connector.tools.git_settings import named_paths, settings
from farpane.connector.tools.triggers import Triggers
from farpane.refusal import Refusal
from farpane.saving import contents, save

_MAX_ROUNDS = 100

log = logging.getLogger(__name__)


@contextmanager
def disarming(before: Triggers, pending: Path) -> Iterator[list[Path]]:
    """Run a command in this block. The list then holds what was disarmed.

    The survey waits in `pending` meanwhile, so that the check outlives a connector that is killed.
    """
    record = {
        "root": str(before.root),
        "named": [*map(str, before.named)],
        "present": [*map(str, before.present)],
        "work_trees": [*map(str, before.work_trees)],
        "unreadable": [*map(str, before.unreadable)],
        "links": {str(link): str(target) for link, target in before.links.items()},
    }
    save(pending, json.dumps(record).encode())
    disarmed: list[Path] = []
    try:
        yield disarmed
    finally:
        disarmed += disarm_pending(pending)


def disarm_pending(pending: Path) -> list[Path]:
    if not (data := contents(pending)):
        return []
    record = json.loads(data)
    before = Triggers(
        Path(record["root"]),
        named={*map(Path, record["named"])},
        present={*map(Path, record["present"])},
        work_trees={*map(Path, record["work_trees"])},
        unreadable={*map(Path, record["unreadable"])},
        links={Path(link): Path(target) for link, target in record["links"].items()},
    )
    disarmed = sorted(path.relative_to(before.root) for path in _disarm(before))
    pending.unlink()
    if disarmed:
        # Quoted, since the command chose these names and a terminal may show them.
        names = ", ".join(repr(str(path)) for path in disarmed)
        log.warning("Disabled what a command left in %s: %s", before.root, names)
    return disarmed


def _disarm(before: Triggers) -> set[Path]:
    """In rounds, since each step can uncover more, until a survey finds nothing new."""
    disarmed: set[Path] = set()
    for _ in range(_MAX_ROUNDS):
        now = Triggers(before.root, set(before.named))
        now.scan()
        now.trace(now.named)
        hidden = now.unreadable - before.unreadable
        # Links go first: what a new link leads to is an ordinary file once the link is gone.
        links = {link for link, target in now.links.items() if before.links.get(link) != target}
        lost = {link for link in before.links if link not in now.links and not link.is_symlink()}
        planted = links or lost or now.present - before.present
        if not (hidden or planted):
            if not (new := now.work_trees - before.work_trees):
                return disarmed
            # Their own config is disabled by now, but the owner's global one may name a folder of hooks.
            before.work_trees |= new
            before.named.update(path for folder in new for path in named_paths(settings(folder), folder))
        for folder in hidden:
            _open_up(folder)
        for path in sorted(planted, reverse=True):
            _disable(path)
            if path in before.links:
                with suppress(OSError):
                    path.symlink_to(before.links[path])
                if not path.is_symlink():
                    del before.links[path]
        disarmed |= planted
    raise Refusal("unchecked", f"Part of {before.root} cannot be checked for git hooks. Its owner must look.")


def _disable(path: Path) -> None:
    """Renamed rather than removed, in case it was the owner who made it while the command ran."""
    _open_up(path.parent)
    with suppress(OSError):
        if path.is_symlink():
            path.unlink()
        else:
            path.rename(path.with_name(f"{path.name[:50]}.disabled-{secrets.token_hex(3)}"))


def _open_up(folder: Path) -> None:
    for each in (folder.parent, folder):
        with suppress(OSError):
            if not os.access(each, os.R_OK | os.X_OK | os.W_OK * (each == folder)):
                each.chmod(each.stat().st_mode | stat.S_IRWXU)
