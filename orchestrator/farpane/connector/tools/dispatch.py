"""Offers functions as tools: finds each call's project, audits the call, and words its errors."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from anyio import CancelScope
from anyio.to_thread import run_sync
from mcp.server.apps import client_supports_apps
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import Field, ValidationError

from farpane.connector.projects import Project, Projects
from farpane.connector.tools.widget import Shown
from farpane.connector.tools.workspace import Workspace
from farpane.projects.project import as_text
from farpane.refusal import Refusal

Audit = Callable[[str, str | None, str], None]

MAX_SELECTIONS = 1_000

_ProjectName = Annotated[str, Field(description="The project's name. By default, the selected one.")]
_SHARED_PARAMETERS = [
    inspect.Parameter("project", inspect.Parameter.KEYWORD_ONLY, default="", annotation=_ProjectName),
    inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context),
]


class AuditedServer(MCPServer):
    """Also audits the calls that the library turns away before they reach a tool."""

    def __init__(self, audit: Audit, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self._audit = audit

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError:  # a tool failed, and has said so in the trail
            raise
        except ToolError as error:
            if isinstance(error.__cause__, ValidationError):
                self._audit(name, None, "bad_arguments")
            else:  # the name is then the client's own text
                self._audit("tools/call", None, "unknown_tool")
            raise


class Dispatch:
    def __init__(self, server: MCPServer, projects: Projects, audit: Audit) -> None:
        self._server, self._projects, self._audit = server, projects, audit
        self._selected: dict[str | None, str] = {}
        self._add(self.list_projects, self.list_projects, read_only=True)
        self._add(self.select_project, self.select_project, read_only=True)

    async def list_projects(self) -> CallToolResult:
        """List the folders that their owner has offered. No tool can add one."""
        selected = self._selected.get(_client())
        lines = [_describe(each) + " (selected)" * (each.name == selected) for each in self._projects.all()]
        self._audit("list_projects", None, "ok")
        return _result("\n".join(lines) or _no_projects().message)

    async def select_project(self, project: str, context: Context) -> CallToolResult:
        """Choose the project that other tools use when they name none.

        Chats that share this connection share the choice, so name the project in calls that change things.
        """

        def select(workspace: Workspace) -> str:
            self._selected[_client()] = workspace.project.name
            return f"Selected {_describe(workspace.project)}"

        if len(self._selected) > MAX_SELECTIONS:
            del self._selected[next(iter(self._selected))]
        return await self._perform("select_project", project, context, select)

    def offer(
        self,
        tool: Callable[..., str | Shown],
        *,
        read_only: bool = False,
        open_world: bool = False,
        meta: dict[str, Any] | None = None,
    ) -> None:
        """`tool` takes a Workspace, then the model's arguments. Its docstring is what the model reads."""

        async def call(*, project: str, context: Context, **arguments: object) -> CallToolResult:
            return await self._perform(tool.__name__, project, context, lambda at: tool(at, **arguments))

        parameters = [*list(inspect.signature(tool).parameters.values())[1:], *_SHARED_PARAMETERS]
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        self._add(call, tool, read_only=read_only, open_world=open_world, meta=meta)

    def _add(
        self,
        call: Callable[..., Awaitable[CallToolResult]],
        described: Callable[..., object],
        *,
        read_only: bool,
        open_world: bool = False,
        meta: dict[str, Any] | None = None,
    ) -> None:
        self._server.add_tool(
            call,
            name=described.__name__,
            title=described.__name__.replace("_", " ").capitalize(),
            description=inspect.getdoc(described),
            annotations=ToolAnnotations(
                read_only_hint=read_only, destructive_hint=not read_only, open_world_hint=open_world
            ),
            meta=meta,
            structured_output=False,
        )

    async def _perform(
        self, action: str, name: str, context: Context, work: Callable[[Workspace], str | Shown]
    ) -> CallToolResult:
        project, outcome = None, "failed"
        try:
            offered = self._projects.all()
            project = _named(offered, name or self._selected.get(_client()))
            # A client that hangs up does not stop the work, so the trail must still get its outcome.
            with CancelScope(shield=True):
                answer = await run_sync(work, Workspace(project, offered))
            outcome = "ok"
        except Refusal as refusal:
            outcome = refusal.reason
            return _result(refusal.message, failed=True)
        except OSError as error:
            return _result(f"That could not be done: {error.strerror or error}.", failed=True)
        finally:
            self._audit(action, project.name if project else None, outcome)
        if isinstance(answer, str):
            return _result(answer)
        result = _result(answer.text)
        # A client without widgets may hand the HTML to its model. Over stateless HTTP there is no telling.
        if context.headers is not None or client_supports_apps(context):
            result.structured_content = answer._asdict()
        return result


def _client() -> str | None:
    """The grant behind this call. Over stdio there is one client, and it has none."""
    token = get_access_token()
    return token.subject if token else None


def _named(offered: list[Project], name: str | None) -> Project:
    if not offered:
        raise _no_projects()
    if not name and len(offered) == 1:
        return offered[0]
    for project in offered:
        if name and project.name.casefold() == name.casefold():
            return project
    problem = f"There is no project called {name}." if name else "No project is selected."
    names = ", ".join(project.name for project in offered)
    raise Refusal("no_project", f"{problem} Pass `project` or call select_project, with one of: {names}.")


def _no_projects() -> Refusal:
    return Refusal("no_project", "No folder is offered. The owner adds one with `farpane connector add`.")


def _describe(project: Project) -> str:
    return f"{project.name}: {project.path}, network {'on' if project.network else 'off'}"


def _result(text: str, *, failed: bool = False) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=as_text(text))], is_error=failed)
