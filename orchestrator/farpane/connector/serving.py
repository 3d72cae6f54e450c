"""The connector put together, for HTTP or for a local client's pipes."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from signal import Signals
from typing import Any

import anyio
from mcp.server.apps import Apps
from mcp.server.auth.provider import ProviderTokenVerifier
from mcp.server.auth.settings import AuthSettings
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import MCPServer
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Route

from farpane.connector.auditing import Auditor
from farpane.connector.clients import Clients
from farpane.connector.consents import Consents
from farpane.connector.grants import Grants
from farpane.connector.handshake import Handshake, Step
from farpane.connector.oauth import SCOPE, oauth_routes
from farpane.connector.page import ConsentPage
from farpane.connector.projects import Projects
from farpane.connector.provider import Provider
from farpane.connector.tools import add_tools
from farpane.connector.tools.dispatch import AuditedServer
from farpane.connector.tools.running import stopping
from farpane.connector.transport import Endpoint, checking_host
from farpane.wire.connector import ConsentRequest

_STEPS = {
    "initialize": Step.connection,
    "server/discover": Step.connection,
    "tools/list": Step.tools,
    "tools/call": Step.tools,
}


class _Calls:
    """Tool calls in flight. Each is seen through, so that its work is checked and audited."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Future[HandlerResult]] = set()

    async def track(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if ctx.method != "tools/call":
            return await call_next(ctx)
        # uvicorn cancels a request's task as it stops, and anyio's shields do not hold against that.
        task = asyncio.ensure_future(call_next(ctx))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(task)

    @asynccontextmanager
    async def finishing(self) -> AsyncIterator[None]:
        """The end of this block kills running commands, and waits for every call."""
        try:
            yield
        finally:
            stopping.set()
            with anyio.CancelScope(shield=True):
                while self._tasks:
                    await asyncio.wait(self._tasks)


async def serve_stdio(
    state: sqlite3.Connection, folder: Path, stop_signals: Sequence[Signals], *, sandbox: bool
) -> None:
    """Until the input ends or a signal comes."""
    auditor, calls = Auditor(folder), _Calls()

    async def serve(scope: anyio.CancelScope) -> None:
        await _server(state, auditor, sandbox, middleware=[calls.track]).run_stdio_async()
        scope.cancel()

    with anyio.open_signal_receiver(*stop_signals) as signals:
        async with anyio.create_task_group() as tasks:
            async with auditor.writing(), calls.finishing():
                tasks.start_soon(serve, tasks.cancel_scope)
                await anext(signals)
            os._exit(0)  # the library reads its input in a thread that nothing can interrupt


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
        {
            "issuer_url": base_url,
            "resource_server_url": resource,
            "scopes_supported": [SCOPE],
            "validate_token_resource": True,
        }
    )

    async def note_method(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if step := _STEPS.get(ctx.method):
            handshake.reach(step)
        return await call_next(ctx)

    verifier, calls = ProviderTokenVerifier(provider), _Calls()
    server = _server(
        state, auditor, sandbox, auth=settings, token_verifier=verifier, middleware=[note_method, calls.track]
    )

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with auditor.writing(), server.session_manager.run(), calls.finishing():
            yield

    routes = [
        Route("/mcp", Endpoint(server, base_url, handshake)),
        Route("/health", JSONResponse({"status": "ok"}), methods=["GET"]),
        *oauth_routes(provider, settings, handshake),
        *ConsentPage(base_url, consents, auditor, handshake).routes(),
    ]
    app = Starlette(
        routes=routes, middleware=[Middleware(checking_host, base_url, handshake)], lifespan=lifespan
    )
    app.router.redirect_slashes = False  # it would name the tunnel's inner, plain HTTP address
    return app


def _server(state: sqlite3.Connection, auditor: Auditor, sandbox: bool, **options: Any) -> MCPServer:
    server = AuditedServer(
        auditor.note_call,
        "Farpane",
        version=version("farpane"),
        log_level="WARNING",
        subscriptions=False,
        extensions=[Apps()],
        **options,
    )
    add_tools(server, Projects(state), auditor.note_call, sandbox=sandbox)
    return server
