from types import SimpleNamespace

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer

from farpane.connector.projects import Project
from farpane.connector.tools import add_tools, dispatch


def test_a_selection_belongs_to_one_grant_and_ends_with_its_project(tmp_path, monkeypatch):
    monkeypatch.setenv("FARPANE_HOME", str(tmp_path / "state"))
    offered = [Project(name, tmp_path / name, network=False) for name in ("blog", "shop")]
    for project in offered:
        project.path.mkdir()
    server, trail = MCPServer(), []
    add_tools(server, SimpleNamespace(all=lambda: offered), lambda *entry: trail.append(entry), sandbox=True)

    async def call(grant, tool, **arguments):
        monkeypatch.setattr(dispatch, "get_access_token", lambda: SimpleNamespace(subject=grant))
        async with Client(server) as client:
            await client.call_tool(tool, arguments)
        return trail[-1]

    async def chat():
        assert await call("one", "select_project", project="shop") == ("select_project", "shop", "ok")
        assert await call("two", "list_files") == ("list_files", None, "no_project")
        assert await call("one", "list_files") == ("list_files", "shop", "ok")
        assert await call("one", "list_files", project="blog") == ("list_files", "blog", "ok")
        offered.pop()
        assert await call("one", "list_files") == ("list_files", None, "no_project")

    anyio.run(chat)
