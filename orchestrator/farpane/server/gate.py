"""The gate that every request passes before routing: Host, Origin, then a device.

It wraps the whole app and lists what is public, so a new route is closed until it is named here.
"""

from typing import Any, NamedTuple, cast

import msgspec
from litestar.connection import ASGIConnection
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from farpane.access.devices import Device, Devices
from farpane.access.hosts import Hosts
from farpane.refusal import Refusal
from farpane.server.static import StaticFiles
from farpane.state import explained

COOKIE_PREFIX = "farpane-"

_PUBLIC_PATHS = {"/", "/health", "/pair"}
_STATUS = {
    "unpaired": 401,
    "bad_code": 403,
    "bad_host": 403,
    "bad_origin": 403,
    "outside_project": 403,
    "not_found": 404,
    "unknown_conversation": 404,
    "unknown_item": 404,
    "unknown_session": 404,
    "unknown_upload": 404,
    "wrong_method": 405,
    "too_large": 413,
    "not_json": 415,
    "not_media": 415,
    "bad_audio": 422,
    "no_speech": 422,
    "rate_limited": 429,
    "invalid_params": 400,
    "invalid_request": 400,
    "dictation_missing": 501,
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self'; font-src 'self'; manifest-src 'self'; worker-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Each is sent unless a route sets its own.
_SAFETY_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    # Under "no-referrer" a browser may send `Origin: null` with our own POSTs.
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Credential(NamedTuple):
    device: Device
    cookie: str | None  # the secret, if a cookie brought it


def refusal_response(refusal: Refusal) -> tuple[int, bytes]:
    """The status and JSON body of a refusal outside JSON-RPC."""
    body = msgspec.json.encode({"reason": refusal.reason, "message": refusal.message})
    return _STATUS.get(refusal.reason, 500), body


class Gate:
    """Puts the caller's Credential in `scope["auth"]`, or refuses the request."""

    def __init__(self, app: ASGIApp, hosts: Hosts, devices: Devices, static: StaticFiles) -> None:
        self._app = app
        self._hosts = hosts
        self._devices = devices
        self._static = static

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] not in (ScopeType.HTTP, ScopeType.WEBSOCKET):
            return await self._app(scope, receive, send)
        if scope["type"] == ScopeType.HTTP:
            send = _with_safety_headers(send)
        try:
            with explained():
                scope["auth"] = self._admit(scope)
        except Refusal as refusal:
            return await _refuse(scope, send, refusal)
        return await self._app(scope, receive, send)

    def _admit(self, scope: Scope) -> Credential | None:
        request: ASGIConnection[Any, Any, Any, Any] = ASGIConnection(scope)
        # Joined, so that a repeated header is malformed rather than read by halves.
        host = ",".join(request.headers.getall("host", []))
        origins = request.headers.getall("origin", [])
        self._hosts.check(host, ",".join(origins) if origins else None, (scope["server"] or ("",))[0])
        path = scope["path"]
        if scope["type"] == ScopeType.HTTP and (path in _PUBLIC_PATHS or self._static.find(path)):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            if device := self._devices.find(token.strip()):
                return Credential(device, None)
            raise Refusal("unpaired", "That token is unknown or revoked. `farpane token create` makes one.")
        for name, secret in request.cookies.items():
            if name.startswith(COOKIE_PREFIX) and (device := self._devices.find(secret)):
                return Credential(device, secret)
        raise Refusal("unpaired", "This device is not paired. Run `farpane pair` at your desk for a code.")


def _with_safety_headers(send: Send) -> Send:
    async def send_safely(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = list(message["headers"])
            given = {name for name, _ in headers}
            message["headers"] = headers + [header for header in _SAFETY_HEADERS if header[0] not in given]
        await send(message)

    return send_safely


async def _refuse(scope: Scope, send: Send, refusal: Refusal) -> None:
    status, body = refusal_response(refusal)
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if status == 401:
        headers.append((b"www-authenticate", b"Bearer"))
    response = "http.response" if scope["type"] == ScopeType.HTTP else "websocket.http.response"
    await send(cast(Message, {"type": f"{response}.start", "status": status, "headers": headers}))
    await send(cast(Message, {"type": f"{response}.body", "body": body}))
