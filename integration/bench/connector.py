"""The connector's tools, through the official MCP client over stdio, in a repository of 500 files."""

from integration.bench.table import timed, timings
from integration.rig.chat import Chat, offer
from integration.rig.desk import Desk
from integration.rig.project import ProjectOnDisk

REPEATS = 100


def connector():
    with Desk() as desk:
        project = ProjectOnDisk(desk)
        project.commit({f"src/m{n // 20}/f{n}.py": f"price = total({n})\n" * 300 for n in range(500)})
        offer(desk, project.root)
        with Chat(desk) as chat:
            reads = [timed(chat.call, "read_file", path="src/m0/f0.py") for _ in range(REPEATS)]
            timings("Connector: read a 300-line file", reads, 10)
            timings("Connector: a sandboxed `true`", [timed(chat.run, "true") for _ in range(REPEATS)], 50)
