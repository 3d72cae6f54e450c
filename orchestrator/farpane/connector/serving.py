"""The connector put together, for HTTP or for a local client's pipes."""

import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server.auth.provider import ProviderTokenVerifier
from mcp.server.auth.settings import AuthSettings
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import MCPServer
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from farpane.connector.auditing import Auditor
from farpane.connector.clients import Clients
from farpane.connector.consents import Consents
from farpane.connector.grants import Grants
from farpane.connector.handshake import Handshake, Step
from farpane.connector.oauth import oauth_routes
from farpane.connector.page import ConsentPage
from farpane.connector.projects import Projects
from farpane.connector.provider import Provider
from farpane.connector.tools import add_tools
from farpane.connector.transport import Endpoint
from farpane.wire.connector import ConsentRequest

_STEPS = {
    "initialize": Step.connection,
    "server/discover": Step.connection,
    "tools/list": Step.tools,
    "tools/call": Step.tools,
}


async def serve_stdio(state: sqlite3.Connection, folder: Path, *, sandbox: bool) -> None:
    auditor = Auditor(folder)
    async with auditor.writing():
        await _server(state, auditor, sandbox).run_stdio_async()


def create_app(
    state: sqlite3.Connection,
    folder: Path,
    base_url: str,
    handshake: Handshake,
    on_request: Callable[[ConsentRequest], None],
    *,
    sandbox: bool,
) -> Starlette:
    """Every route that the internet can reach. There is no way to build it without authorisation."""
    resource, auditor, consents = f"{base_url}/mcp", Auditor(folder), Consents(state, folder)
    provider = Provider(
        base_url, resource, Clients(state), consents, Grants(state, resource), auditor, on_request
    )
    settings = AuthSettings.model_validate(
        {"issuer_url": base_url, "resource_server_url": resource, "validate_token_resource": True}
    )

    async def note_method(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if step := _STEPS.get(ctx.method):
            handshake.reach(step)
        return await call_next(ctx)

    verifier = ProviderTokenVerifier(provider)
    server = _server(
        state, auditor, sandbox, auth=settings, token_verifier=verifier, middleware=[note_method]
    )

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with auditor.writing(), server.session_manager.run():
            yield

    routes = [
        Route("/mcp", Endpoint(server, base_url, handshake)),
        Route("/health", JSONResponse({"status": "ok"}), methods=["GET"]),
        *oauth_routes(provider, settings, handshake),
        *ConsentPage(base_url, consents, auditor, handshake).routes(),
    ]
    app = Starlette(routes=routes, lifespan=lifespan)
    app.router.redirect_slashes = False  # it would name the tunnel's inner, plain HTTP address
    return app


def _server(state: sqlite3.Connection, auditor: Auditor, sandbox: bool, **http: Any) -> MCPServer:
    server = MCPServer(
        "Farpane", version=version("farpane"), log_level="WARNING", subscriptions=False, **http
    )
    add_tools(server, Projects(state), auditor.note_call, sandbox=sandbox)
    return server
