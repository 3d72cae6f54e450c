"""The official MCP client, on the real `farpane connector serve --stdio`.

offer(desk, desk.folder("shop"))
with Chat(desk) as chat:
    chat.call("read_file", path="a.txt")
"""

import subprocess
import sys
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from integration.rig.server import FARPANE

SERVE = ["connector", "serve", "--stdio"]


def environment(desk):
    return desk.env | desk.sockets() | {"FARPANE_HOME": str(desk.root / "farpane")}


def offer(desk, folder, *flags):
    command = [FARPANE, "connector", "add", folder, *flags]
    subprocess.run(command, env=environment(desk), check=True, capture_output=True)


class Chat:
    def __init__(self, desk, *flags, env=None, **options):
        server = StdioServerParameters(
            command=str(FARPANE), args=[*SERVE, *flags], env=environment(desk) | (env or {}), cwd=desk.home
        )
        self.client = Client(stdio_client(server, errlog=sys.__stderr__), **options)

    def __enter__(self):
        with ExitStack() as stack:
            self.portal = stack.enter_context(start_blocking_portal())
            stack.enter_context(self.portal.wrap_async_context_manager(self.client))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exc):
        self._stack.close()

    def begin(self, tool, **arguments):
        """A future of the whole result."""
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        return self._text(tool, arguments, failed=False)

    def refused(self, tool, **arguments):
        return self._text(tool, arguments, failed=True)

    def run(self, command, **arguments):
        return self.call("run_command", command=command, **arguments)

    def _text(self, tool, arguments, failed):
        result = self.begin(tool, **arguments).result()
        assert result.is_error == failed, (arguments, result.content)
        return result.content[0].text
