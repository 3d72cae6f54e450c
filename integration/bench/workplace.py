"""A desk in use, small and large, on which the commands and the app are timed."""

import contextlib
import statistics
import sys
from typing import NamedTuple

from integration.bench import inputs
from integration.rig.claude import COMPOSER
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.remote import Remote, RemoteSession
from integration.rig.server import Server
from integration.rig.waiting import wait
from integration.starting.kit import install


class Size(NamedTuple):
    sessions: int
    conversations: int
    projects: int
    files: int
    changed_files: int
    diff_lines: int
    audit_entries: int


SMALL = Size(3, 30, 3, 100, 5, 50, 20)
LARGE = Size(200, 10_000, 400, 20_000, 5_000, 10_000, 10_000)


class Workplace(NamedTuple):
    server: Server
    shop: RemoteSession  # in the repository
    other: RemoteSession
    ended: str  # a conversation


@contextlib.contextmanager
def workplace(size):
    with Desk() as desk:
        project = inputs.repository(desk, size.files, size.diff_lines)
        for path in sorted(project.root.glob("packages/**/*.ts"))[: size.changed_files]:
            path.write_text("export const changed = true;\n")
        ended = inputs.many_conversations(desk.home, size.conversations, size.projects)[0].stem
        install(desk, "claude", f"CLAUDE_CONFIG_DIR=~/.claude exec {sys.executable} -m farpane.demo.agent")
        folders = ["shop", *(f"code/project-{n % 40}" for n in range(1, size.sessions))]
        panes = [DemoAgent(desk).launch(folder=folder, ready=False) for folder in folders]
        wait(lambda: COMPOSER in panes[-1].screen(), "the last agent", timeout=300)
        with Server(desk) as server, Remote(server) as phone:
            inputs.audit_trail(server, size.audit_entries)
            if phone.call("index.watch")["building"]:
                phone.client.wait_event("index.changed", lambda index: not index["building"], timeout=600)
            shop, other, *_ = map(phone.session, panes)
            for message in ("hello", "help"):
                shop.deliver(message)
                shop.wait_status("idle")
            yield Workplace(server, shop, other, ended)


def on_both_sizes(measure, goal):
    """`measure(workplace)` yields each piece of work with its samples, in seconds."""
    medians = []
    for size in (SMALL, LARGE):
        with workplace(size) as place:
            medians.append({work: 1000 * statistics.median(seconds) for work, seconds in measure(place)})
    print(f"Large is {', '.join(f'{n:,} {name}' for name, n in LARGE._asdict().items())}".replace("_", " "))
    print(f"{'Median':<62}{'small':>9}{'large':>9}")
    for work, small in medians[0].items():
        large = medians[1][work]
        over = f"  over {goal}" if max(small, large) > goal else ""
        print(f"{work:<62}{small:>9.0f}{large:>9.0f} ms{over}", flush=True)
