"""The /mcp endpoint: the library's Streamable HTTP, fitted to tunnels and to claude.ai."""

from urllib.parse import urlsplit

import msgspec
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import (
    RequestBodyLimitMiddleware,
    TransportSecurityMiddleware,
    TransportSecuritySettings,
)
from mcp.shared import inbound
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from farpane.connector.handshake import Handshake, Step
from farpane.projects.excerpts import MAX_BYTES

MAX_BODY = 4 * MAX_BYTES  # the largest file, escaped as JSON


class _Meta(msgspec.Struct):
    version: str = msgspec.field(name="io.modelcontextprotocol/protocolVersion")


class _Params(msgspec.Struct):
    meta: _Meta = msgspec.field(name="_meta")
    name: str = ""
    uri: str = ""


class _Call(msgspec.Struct):
    """As revision 2026-07-28 and later write one."""

    method: str
    params: _Params


class Endpoint:
    def __init__(self, server: MCPServer, base_url: str, handshake: Handshake) -> None:
        app = server.streamable_http_app(
            json_response=True,
            stateless_http=True,
            transport_security=_security(base_url),
            max_request_body_size=MAX_BODY,
        )
        app.user_middleware.append(Middleware(_with_headers))  # last, so that the token has been checked
        self._app = app
        self._handshake = handshake

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def note(message: Message) -> None:
            status = message.get("status", 0)
            if status == 401:
                self._handshake.reach(Step.challenge)
            elif status >= 400 and scope["method"] == "POST":  # clients try GET for a stream, and do without
                self._handshake.reach(Step.connection, status)
            await send(message)

        await self._app(scope, receive, note)


def checking_host(app: ASGIApp, base_url: str, handshake: Handshake) -> ASGIApp:
    """The library checks /mcp alone. The OAuth endpoints are open to any origin, but not to any name."""
    library = TransportSecurityMiddleware(_security(base_url))

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            hosts = [header for header in scope["headers"] if header[0] == b"host"]
            if refusal := await library.validate_request(Request({**scope, "headers": hosts})):
                handshake.reach(Step.connection, refusal.status_code)
        await (refusal or app)(scope, receive, send)

    return check


def _security(base_url: str) -> TransportSecuritySettings:
    public = urlsplit(base_url).netloc
    return TransportSecuritySettings(
        # A proxy may put its own target in Host.
        allowed_hosts=[public, f"{public}:443", "127.0.0.1:*", "localhost:*"],
        allowed_origins=[base_url, "https://claude.ai"],
    )


def _with_headers(app: ASGIApp) -> ASGIApp:
    """claude.ai is reported to omit MCP-Protocol-Version, and the library then knows no `server/discover`."""

    async def supply(scope: Scope, receive: Receive, send: Send) -> None:
        body = await Request(scope, receive).body()
        headers = MutableHeaders(scope=scope)
        for name, value in _implied_headers(body).items():
            headers.setdefault(name, inbound.encode_header_value(value))
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await app(scope, replay, send)

    bounded = RequestBodyLimitMiddleware(supply, MAX_BODY)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        versioned = inbound.MCP_PROTOCOL_VERSION_HEADER in Request(scope).headers
        await (bounded if scope["user"].is_authenticated and not versioned else app)(scope, receive, send)

    return route


def _implied_headers(body: bytes) -> dict[str, str]:
    try:
        call = msgspec.json.decode(body, type=_Call)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}
    return {
        inbound.MCP_PROTOCOL_VERSION_HEADER: call.params.meta.version,
        inbound.MCP_METHOD_HEADER: call.method,
        inbound.MCP_NAME_HEADER: call.params.name or call.params.uri,
    }
