"""The routes that give a browser its cookie: by a pairing code, or by a passkey."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from litestar import Request, Response, get, post
from litestar.datastructures import Cookie

from farpane.access.passkeys import Proof
from farpane.access.trail import Act, recorded
from farpane.refusal import Refusal
from farpane.server.gate import COOKIE_PREFIX, Credential
from farpane.server.routes import AppState, HttpRequest
from farpane.state import explained

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit starts it again
BODY_LIMIT = 100_000

Body = TypeVar("Body", bound=msgspec.Struct)
Named = Response[dict[str, str]]


class _Code(msgspec.Struct):
    code: str


class _Challenge(msgspec.Struct):
    challenge: str
    passkey: str | None  # the id of the caller's own, so that its browser offers no other


@post("/pair", status_code=200, request_max_body_size=BODY_LIMIT)
async def pair(request: HttpRequest, state: AppState) -> Named:
    code = (await _body(request, _Code, 'the pairing code as JSON: {"code": "..."}')).code
    with _recording(state, None, "pair") as act:
        name, secret = state.parts.access.pairing.redeem(code, request.headers.get("user-agent", ""))
        act.device = name
    return _welcome(request, state, name, secret)


@get("/device")
async def device(request: HttpRequest, state: AppState) -> Named:
    caller = request.auth
    if caller.by_cookie:
        return _welcome(request, state, caller.device.name, caller.secret)
    return Response({"name": caller.device.name})


@post("/passkey/challenge", status_code=200)
async def challenge(request: Request[Any, Credential | None, Any], state: AppState) -> _Challenge:
    passkeys = state.parts.access.passkeys
    return _Challenge(passkeys.challenge(), passkeys.id_of(request.auth.device.id) if request.auth else None)


@post("/passkey", status_code=200, request_max_body_size=BODY_LIMIT)
async def add_passkey(request: HttpRequest, state: AppState) -> dict[str, str]:
    caller, origin = request.auth, request.headers.get("origin")
    proof = await _proof(request)
    with _recording(state, caller.device.name, "passkey.add"):
        if not (origin and caller.by_cookie):
            raise Refusal("invalid_request", "Only a paired browser can have a passkey.")
        await state.parts.access.passkeys.add(caller.device.id, proof, origin)
    return {}


@post("/passkey/sign-in", status_code=200, request_max_body_size=BODY_LIMIT)
async def sign_in(request: HttpRequest, state: AppState) -> Named:
    """Also unlocks. The device gets a new secret, so that no copy of the old one is unlocked with it."""
    access = state.parts.access
    proof = await _proof(request)
    with _recording(state, None, "passkey.sign_in") as act:
        known = access.devices.with_id(await access.passkeys.identify(proof))
        act.device = known.name
        secret = access.devices.renew(known)
    access.revocations.publish(None)
    access.locks.unlock(known.id)
    return _welcome(request, state, known.name, secret)


@contextmanager
def _recording(state: AppState, device: str | None, action: str) -> Iterator[Act]:
    with recorded(Act(device, action), state.parts.access.scribe.record) as act, explained():
        yield act


async def _proof(request: HttpRequest) -> Proof:
    return await _body(request, Proof, 'the passkey\'s answer as JSON: {"challenge", "credential"}')


async def _body(request: HttpRequest, kind: type[Body], expected: str) -> Body:
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal("invalid_request", f"Send {expected}.") from None


def _welcome(request: HttpRequest, state: AppState, name: str, secret: str) -> Named:
    header = request.headers.get
    https = (
        header("origin", "").startswith("https:")
        or header("x-forwarded-proto", "").startswith("https")
        or state.parts.hosts.is_public_https(header("host", ""))
    )
    # Browsers share cookies between ports, so two servers on one machine need a name each.
    port = (request.scope["server"] or ("", 0))[1]
    cookie = Cookie(
        f"{COOKIE_PREFIX}{port}",
        value=secret,
        max_age=COOKIE_SECONDS,
        httponly=True,
        secure=https,
        samesite="strict",
    )
    return Response({"name": name}, cookies=[cookie])


SIGNING_IN = [pair, device, challenge, add_passkey, sign_in]
