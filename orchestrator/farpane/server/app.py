"""The ASGI app: the routes, behind the gate, with the services running for as long as it does."""

import socket
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
from litestar import Litestar, Request, Response
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp

from farpane.access.devices import COMMAND_LINE, REVOCATION_FILE
from farpane.access.hosts import Hosts
from farpane.access.tailscale import TailscaleLogins
from farpane.config import Config
from farpane.connector.consents import CONSENT_FILE
from farpane.files import FileEvents
from farpane.refusal import Refusal
from farpane.server.access import Access
from farpane.server.auditing import audited
from farpane.server.calls import Method
from farpane.server.gate import Gate, refusal_response
from farpane.server.local import serve_locally
from farpane.server.routes import ROUTES, AppState, Parts
from farpane.server.routing import routed
from farpane.server.rpc import INTERNAL, TOO_LARGE, Dispatcher, log_failure
from farpane.server.signing_in import SIGNING_IN
from farpane.server.static import StaticFiles
from farpane.server.transfers import TRANSFERS

if TYPE_CHECKING:
    from farpane.server.services import Services

RunServices = Callable[[Config, sqlite3.Connection, Access], AbstractAsyncContextManager["Services"]]

_HTTP_ERRORS = {
    400: ("invalid_request", "That request cannot be read."),
    404: ("not_found", "There is nothing at this path."),
    405: ("wrong_method", "This path does not take that HTTP method."),
    413: ("too_large", TOO_LARGE),
}


def create_app(
    config: Config,
    state: sqlite3.Connection,
    state_folder: Path,
    local_listener: socket.socket,
    run_services: RunServices,
    methods: Mapping[str, Method],
    static: Traversable,
) -> ASGIApp:
    access = Access(state, state_folder)
    methods = {name: audited(name, routed(name, method), access.scribe) for name, method in methods.items()}
    parts = Parts(Hosts(config), access, StaticFiles(static), Dispatcher(methods))

    def notice_marker(path: Path) -> None:
        if path.name == REVOCATION_FILE:
            access.revocations.publish(None)
        elif path.name == CONSENT_FILE:
            consents = parts.services.consents
            consents.changes.publish(consents.waiting())

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        async with (
            access.scribe.writing(),
            FileEvents() as files,
            run_services(config, state, access) as parts.services,
            anyio.create_task_group() as tasks,
        ):
            files.watch(state_folder, notice_marker)
            tasks.start_soon(serve_locally, local_listener, partial(parts.converse, lambda: COMMAND_LINE))
            yield
            tasks.cancel_scope.cancel()

    app = Litestar(
        [*ROUTES, *SIGNING_IN, *TRANSFERS],
        state=AppState({"parts": parts}, deep_copy=False),
        lifespan=[lifespan],
        exception_handlers={Exception: _explain},
        debug=False,
        logging_config=None,
        openapi_config=None,
    )
    return Gate(app, parts.hosts, TailscaleLogins(config.tailscale_logins), access, parts.static)


def _explain(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, HTTPException) and error.status_code in _HTTP_ERRORS:
        refusal = Refusal(*_HTTP_ERRORS[error.status_code])
    else:
        # Litestar reports a client that left while sending its body as a 500 of its own.
        if not isinstance(error, HTTPException):
            log_failure(f"{request.method} {request.scope['path']!r}", error)
        refusal = Refusal("internal", INTERNAL)
    status, body = refusal_response(refusal)
    return Response(body, status_code=status, media_type="application/json")
