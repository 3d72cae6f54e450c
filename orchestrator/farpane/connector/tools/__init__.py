"""What a chat can do in the chosen projects.

dispatch    offers a function as a tool: finds its project, audits it, words its errors
workspace   one project, its lock, and what may be changed in it
confined    reads and writes that stay inside a folder while its symlinks change
reading     list, search, read
changing    write, edit, move, delete, undo
editing     text that keeps its line endings
journal     backups and the trash
widget      the coloured diff
sessions    the agents at work in a project
shell       the command tool
running     a process with a time limit and clipped output
bubblewrap  the sandbox on Linux, with `seccomp`
seatbelt    the sandbox on macOS
triggers    the files that make a program outside the sandbox run something, with `git_settings`
hard_links  the files that are also outside the project
disarming   takes back the triggers that a command planted
"""

from mcp.server.mcpserver import MCPServer

from farpane.connector.projects import Projects
from farpane.connector.tools import changing, reading, sessions, shell, widget
from farpane.connector.tools.dispatch import Audit, Dispatch
from farpane.connector.tools.workspace import recover


def add_tools(server: MCPServer, projects: Projects, audit: Audit, *, sandbox: bool) -> None:
    """`audit(action, project, outcome)` is called on the event loop, with "ok" or a refusal's reason."""
    recover(projects.all())
    dispatch = Dispatch(server, projects, audit)
    for reader in (
        reading.list_files,
        reading.search_files,
        reading.read_file,
        sessions.list_sessions,
        sessions.read_replies,
    ):
        dispatch.offer(reader, read_only=True)
    for writer in (changing.write_file, changing.edit_file):
        dispatch.offer(writer, meta=widget.TOOL_META)
    for mover in (changing.move_file, changing.delete_file, changing.undo):
        dispatch.offer(mover)
    dispatch.offer(shell.command_tool(sandbox), open_world=True)
    server.add_resource(widget.resource())
