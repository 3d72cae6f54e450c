"""Projects, histories and audit trails of any size. `shapes` has the bulky transcripts."""

import os
import random
import re
from contextlib import closing

from farpane.access.trail import Trail
from farpane.state import open_state
from farpane.wire.access import AuditEntry
from integration.bench import history
from integration.rig.project import ProjectOnDisk, png


def repository(desk, files=100_000, diff_lines=10_000, folder="shop"):
    """`long.py` has the diff, `flat/` a tenth of the files, and `chart.png` is untracked."""
    project = ProjectOnDisk(desk, folder)
    paths = (
        f"packages/p{n // 1000}/src/m{n // 50}/widget_{n}.ts" if n % 10 else f"flat/icon_{n}.ts"
        for n in range(files)
    )
    project.commit(dict.fromkeys([*paths, "long.py"], ""))
    project.write("long.py", history.Text(random.Random(files)).code(diff_lines))
    project.write("chart.png", png())
    return project


def many_conversations(home, count, projects):
    """Quicker than `history.generate`, as only a hundred differ in what was said. Returns their paths."""
    seeds = home / "seeds"
    history.generate(seeds, min(count, 100), 1, [], seed=count)
    originals = sorted(seeds.glob(".claude/projects/*/*.jsonl"))
    old_cwd = bytes(next(seeds.glob("code/*")))
    paths = []
    for number in range(count):
        cwd = home / "code" / f"project-{number % projects}"
        folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd))
        for each in (cwd, folder):
            each.mkdir(parents=True, exist_ok=True)
        paths.append(path := folder / f"00000000-0000-4000-8000-{number:012}.jsonl")
        path.write_bytes(originals[number % len(originals)].read_bytes().replace(old_cwd, bytes(cwd)))
        os.utime(path, (history.EPOCH.timestamp() + 600 * number,) * 2)
    return paths


def long_conversation(home, megabytes):
    """The same 5 MB of turns, over and over. Returns its path."""
    manifest = history.generate(home, 0, 1, [5], seed=megabytes)
    path = home / manifest["big"]["5"]["path"]
    turns = path.read_bytes()
    with path.open("ab") as transcript:
        transcript.writelines([turns] * (megabytes * history.MB // len(turns)))
    return path


def audit_trail(server, entries):
    """The trail keeps 10,000."""
    with closing(open_state(server.home)) as state:
        Trail(state).extend(
            AuditEntry(1_780_000_000_000 + n, "Phone", "message.send", f"{n % 20:012x}", "shop", "ok")
            for n in range(entries)
        )
