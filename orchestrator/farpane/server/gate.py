"""The gate that every request passes before routing: Host, Origin, Tailscale login, device, lock.

It wraps the whole app and lists what is public, so a new route is closed until it is named here.
"""

from typing import Any, NamedTuple, cast

import msgspec
from litestar.connection import ASGIConnection
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from farpane.access.devices import Device
from farpane.access.hosts import Hosts
from farpane.access.tailscale import TailscaleLogins
from farpane.refusal import Refusal
from farpane.server.access import Access
from farpane.server.static import StaticFiles
from farpane.state import explained

COOKIE_PREFIX = "farpane-"

_PUBLIC_PATHS = {"/", "/pair", "/passkey/challenge", "/passkey/sign-in"}
_UNPAIRED = "This device is not paired. Run `farpane pair` at your desk for a code."
_BAD_TOKEN = "That token is unknown or revoked. `farpane token create` makes one."
_STATUS = {
    "unpaired": 401,
    "bad_code": 403,
    "bad_host": 403,
    "bad_origin": 403,
    "bad_passkey": 403,
    "unknown_passkey": 403,
    "no_tailscale_login": 403,
    "bad_tailscale_login": 403,
    "outside_project": 403,
    "outside_roots": 403,
    "not_found": 404,
    "unknown_conversation": 404,
    "unknown_item": 404,
    "unknown_session": 404,
    "unknown_upload": 404,
    "wrong_method": 405,
    "has_passkey": 409,
    "too_large": 413,
    "not_json": 415,
    "not_media": 415,
    "bad_audio": 422,
    "no_speech": 422,
    "locked": 423,
    "rate_limited": 429,
    "invalid_params": 400,
    "invalid_request": 400,
    "mixed_hosts": 400,
    "dictation_missing": 501,
    "host_offline": 503,
    "link_lost": 503,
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
    secret: str
    by_cookie: bool


def refusal_response(refusal: Refusal) -> tuple[int, bytes]:
    """The status and JSON body of a refusal outside JSON-RPC."""
    body = msgspec.json.encode({"reason": refusal.reason, "message": refusal.message})
    return _STATUS.get(refusal.reason, 500), body


class Gate:
    """Puts the caller's Credential in `scope["auth"]`, or refuses the request."""

    def __init__(
        self, app: ASGIApp, hosts: Hosts, logins: TailscaleLogins, access: Access, static: StaticFiles
    ) -> None:
        self._app = app
        self._hosts = hosts
        self._logins = logins
        self._access = access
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
        arrived_at, came_from = (scope["server"] or ("",))[0], (scope["client"] or ("",))[0]
        self._hosts.check(host, ",".join(origins) if origins else None, arrived_at)
        path = scope["path"] if scope["type"] == ScopeType.HTTP else None
        if path == "/health":
            return None
        self._logins.check(request.headers.getall("tailscale-user-login", []), came_from, arrived_at)
        if path and self._static.find(path):
            return None
        credential = self._identify(request)
        if path in _PUBLIC_PATHS:
            return credential
        if not credential:
            raise Refusal("unpaired", _UNPAIRED if _bearer_token(request) is None else _BAD_TOKEN)
        self._access.admit(credential.secret)
        return credential

    def _identify(self, request: ASGIConnection[Any, Any, Any, Any]) -> Credential | None:
        token = _bearer_token(request)
        cookies = [secret for name, secret in request.cookies.items() if name.startswith(COOKIE_PREFIX)]
        for secret in cookies if token is None else [token]:
            if device := self._access.devices.find(secret):
                return Credential(device, secret, by_cookie=token is None)
        return None


def _bearer_token(request: ASGIConnection[Any, Any, Any, Any]) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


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
