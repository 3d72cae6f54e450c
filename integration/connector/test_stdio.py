import json

from integration.rig.chat import SERVE, environment, offer
from integration.rig.messages_api import tool
from integration.rig.scripted_api import text
from integration.rig.server import FARPANE


def test_claude_code_works_in_a_project_over_stdio(desk, claude):
    shop = desk.folder("shop")
    offer(desk, shop)
    connector = {"command": str(FARPANE), "args": SERVE, "env": environment(desk)}
    claude.api.script(
        "count",
        [tool("ToolSearch", query="select:mcp__farpane__write_file,mcp__farpane__run_command")],
        [tool("mcp__farpane__write_file", path="a.txt", content="one\ntwo\n")],
        [tool("mcp__farpane__run_command", command="wc -l a.txt | tee count")],
        [text("Two lines.")],
    )
    config = json.dumps({"mcpServers": {"farpane": connector}})
    pane = claude.launch("elsewhere", "--allowedTools", "mcp__farpane", "--mcp-config", config)
    pane.send("count")
    pane.wait_text("Two lines.")
    assert (shop / "count").read_text() == "2 a.txt\n"
    pane.wait(lambda: "Created a.txt: +2 -0 lines." in pane.transcript().read_text(), "the tool's text")
    assert "data-n" not in pane.transcript().read_text()
