"""The HTTP routes. The gate has already checked Host, Origin and the device."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from litestar import Request, Response, WebSocket, get, post, route, websocket
from litestar.datastructures import State

from farpane.access.devices import Device
from farpane.access.hosts import Hosts
from farpane.refusal import Refusal
from farpane.server.access import Access
from farpane.server.calls import Call, Watcher
from farpane.server.channels import Channel, WebSocketChannel
from farpane.server.connection import Connection
from farpane.server.gate import Credential
from farpane.server.rpc import READ_LIMIT, Dispatcher, NotificationEncoder
from farpane.server.static import StaticFiles
from farpane.server.watches import PostWatcher

if TYPE_CHECKING:
    from farpane.server.services import Services


@dataclass
class Parts:
    """What the routes work with."""

    hosts: Hosts
    access: Access
    static: StaticFiles
    dispatcher: Dispatcher
    notifications: NotificationEncoder = field(default_factory=NotificationEncoder)
    services: "Services" = field(init=False)  # set by the lifespan

    async def converse(self, admit: Callable[[], Device], channel: Channel) -> None:
        async def answer(frame: bytes, watcher: Watcher, device: Device) -> bytes | None:
            return await self.dispatcher.answer(frame, Call(self.services, watcher, device))

        connection = Connection(channel, admit, answer, self.notifications.encode)
        await connection.serve(self.access.revocations, self.access.locks.lockings)


class AppState(State):
    parts: Parts


HttpRequest = Request[Any, Credential, Any]


@get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@post("/rpc", status_code=200, request_max_body_size=READ_LIMIT)
async def rpc_by_post(request: HttpRequest, state: AppState) -> Response[bytes]:
    # Another site's form can send a cookie, but not with this type.
    if request.auth.by_cookie and request.content_type[0].lower() != "application/json":
        raise Refusal("not_json", "Send this request with Content-Type: application/json.")
    frame = await request.body()
    call = Call(state.parts.services, PostWatcher(), state.parts.access.admit(request.auth.secret))
    response = await state.parts.dispatcher.answer(frame, call)
    return Response(response or b"", status_code=200 if response else 204, media_type="application/json")


@websocket("/rpc")
async def rpc_by_socket(socket: WebSocket[Any, Credential, Any], state: AppState) -> None:
    await socket.accept()
    await state.parts.converse(
        partial(state.parts.access.admit, socket.auth.secret), WebSocketChannel(socket)
    )


@route(["/", "/{path:path}"], http_method=["GET", "HEAD"])
async def static_file(request: HttpRequest, state: AppState) -> Response[bytes]:
    static, path, header = state.parts.static, request.scope["path"], request.headers.get
    if name := static.find(path):
        return static.respond(name, header("accept-encoding", ""), header("if-none-match", ""))
    if path == "/":
        raise Refusal("app_missing", "This copy of Farpane was installed without its app. Reinstall it.")
    raise Refusal("not_found", "There is nothing at this path.")


ROUTES = [health, rpc_by_post, rpc_by_socket, static_file]
