"""The HTTP routes. The gate has already checked Host, Origin and the device."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec
from litestar import Request, Response, WebSocket, get, post, route, websocket
from litestar.datastructures import Cookie, State

from farpane.access.devices import Device
from farpane.access.hosts import Hosts
from farpane.refusal import Refusal
from farpane.server.access import Access
from farpane.server.calls import Call, Watcher
from farpane.server.channels import Channel, Farewell, WebSocketChannel
from farpane.server.connection import Connection
from farpane.server.gate import COOKIE_PREFIX, Credential
from farpane.server.rpc import FRAME_LIMIT, READ_LIMIT, Dispatcher, NotificationEncoder
from farpane.server.static import StaticFiles
from farpane.server.watches import PostWatcher
from farpane.state import explained

if TYPE_CHECKING:
    from farpane.server.services import Services

REVOKED = Farewell(4401, "This device was revoked.")
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit starts it again


@dataclass
class Parts:
    """What the routes work with."""

    hosts: Hosts
    access: Access
    static: StaticFiles
    dispatcher: Dispatcher
    notifications: NotificationEncoder = field(default_factory=NotificationEncoder)
    services: "Services" = field(init=False)  # set by the lifespan

    async def converse(self, device: Device, channel: Channel) -> None:
        async def answer(frame: bytes, watcher: Watcher) -> bytes | None:
            return await self.dispatcher.answer(frame, Call(self.services, watcher, device))

        def unwelcome() -> Farewell | None:
            return REVOKED if self.access.devices.is_revoked(device.id) else None

        await Connection(channel, answer, self.notifications.encode, unwelcome).serve(self.access.revocations)


class AppState(State):
    parts: Parts


class _PairBody(msgspec.Struct):
    code: str


HttpRequest = Request[Any, Credential, Any]


@get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@post("/pair", status_code=200, request_max_body_size=FRAME_LIMIT)
async def pair(request: HttpRequest, state: AppState) -> Response[dict[str, str]]:
    try:
        code = msgspec.json.decode(await request.body(), type=_PairBody).code
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal("invalid_request", 'Send the pairing code as JSON: {"code": "..."}.') from None
    with explained():
        name, secret = state.parts.access.pairing.redeem(code, request.headers.get("user-agent", ""))
    return Response({"name": name}, cookies=[_cookie(request, state.parts.hosts, secret)])


@get("/device")
async def device(request: HttpRequest, state: AppState) -> Response[dict[str, str]]:
    secret = request.auth.cookie
    renewed = [_cookie(request, state.parts.hosts, secret)] if secret else []
    return Response({"name": request.auth.device.name}, cookies=renewed)


@post("/rpc", status_code=200, request_max_body_size=READ_LIMIT)
async def rpc_by_post(request: HttpRequest, state: AppState) -> Response[bytes]:
    # Another site's form can send a cookie, but not with this type.
    if request.auth.cookie and request.content_type[0].lower() != "application/json":
        raise Refusal("not_json", "Send this request with Content-Type: application/json.")
    call = Call(state.parts.services, PostWatcher(), request.auth.device)
    response = await state.parts.dispatcher.answer(await request.body(), call)
    return Response(response or b"", status_code=200 if response else 204, media_type="application/json")


@websocket("/rpc")
async def rpc_by_socket(socket: WebSocket[Any, Credential, Any], state: AppState) -> None:
    await socket.accept()
    await state.parts.converse(socket.auth.device, WebSocketChannel(socket))


@route(["/", "/{path:path}"], http_method=["GET", "HEAD"])
async def static_file(request: HttpRequest, state: AppState) -> Response[bytes]:
    static, path, header = state.parts.static, request.scope["path"], request.headers.get
    if name := static.find(path):
        return static.respond(name, header("accept-encoding", ""), header("if-none-match", ""))
    if path == "/":
        raise Refusal("app_missing", "This copy of Farpane was installed without its app. Reinstall it.")
    raise Refusal("not_found", "There is nothing at this path.")


def _cookie(request: HttpRequest, hosts: Hosts, secret: str) -> Cookie:
    header = request.headers.get
    https = (
        header("origin", "").startswith("https:")
        or header("x-forwarded-proto", "").startswith("https")
        or hosts.is_public_https(header("host", ""))
    )
    # Browsers share cookies between ports, so two servers on one machine need a name each.
    port = (request.scope["server"] or ("", 0))[1]
    return Cookie(
        f"{COOKIE_PREFIX}{port}",
        value=secret,
        max_age=COOKIE_SECONDS,
        httponly=True,
        secure=https,
        samesite="strict",
    )


ROUTES = [health, pair, device, rpc_by_post, rpc_by_socket, static_file]
