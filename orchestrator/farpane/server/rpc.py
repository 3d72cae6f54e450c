"""JSON-RPC 2.0 over METHODS. The only module that knows jsonrpcserver.

That library sends exception text to clients, checks no types, and fails a whole batch for one bad member.
So requests reach it one at a time and already checked, and no exception does.
"""

import asyncio
import logging
import traceback
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec

from farpane.refusal import Refusal
from farpane.server.calls import Call, Method
from farpane.state import explained
from farpane.wire.base import Wire
from farpane.wire.notifications import NOTIFICATIONS

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # 5.0.9 warns on Python 3.11
    from jsonrpcserver import JsonRpcError, Result, Success, async_dispatch_to_serializable

FRAME_LIMIT = 1_000_000
# A frame up to this size is still read, so that its refusal can carry its id.
READ_LIMIT = 16 * FRAME_LIMIT
CALL_LIMIT = 256  # in flight for one device, and in one batch
BATCH_LIMIT = 16_000_000  # bytes of answers
# An answer this small always goes, so that none to a write is withheld.
_SMALL = 64_000

TOO_LARGE = "That request is over the limit of 1 MB."
INTERNAL = "Something went wrong inside Farpane. Its log has the details."

_REFUSED = -32000
_CODES = {
    "parse_error": -32700,
    "invalid_request": -32600,
    "unknown_method": -32601,
    "invalid_params": -32602,
    "internal": -32603,
}

log = logging.getLogger(__name__)

Id = str | int | float | None


class _Identified(msgspec.Struct):
    id: Id = None


class _Request(_Identified, kw_only=True):
    jsonrpc: Literal["2.0"]
    method: str
    params: dict[str, Any] | list[Any] | None = None
    via: Annotated[str, msgspec.Meta(max_length=400)] | None = None  # the device, when a machine passes it on


class Dispatcher:
    def __init__(self, methods: Mapping[str, Method]) -> None:
        self._methods = methods
        self._in_flight: Counter[str] = Counter()

    async def answer(self, frame: bytes, call: Call) -> bytes | None:
        """The response to one frame; None if it holds only notifications."""
        try:
            decoded = _decode(frame)
        except Refusal as refusal:
            return msgspec.json.encode(_failure(refusal, _id_in(frame)))
        response = await (self._answer_batch if isinstance(decoded, list) else self._answer_one)(
            call, decoded
        )
        return msgspec.json.encode(response) if response else None

    async def _answer_batch(self, call: Call, requests: Any) -> object:
        room = BATCH_LIMIT

        async def within_room(request: object) -> msgspec.Raw | None:
            nonlocal room
            if not (response := await self._answer_one(call, request)):
                return None
            encoded = msgspec.json.encode(response)
            if len(encoded) > max(room, _SMALL):
                refusal = Refusal("too_large", "A batch's answers are limited to 16 MB. Ask for this alone.")
                encoded = msgspec.json.encode(_failure(refusal, _id_of(response)))
            room -= len(encoded)
            return msgspec.Raw(encoded)

        return list(filter(None, await asyncio.gather(*map(within_room, requests))))

    async def _answer_one(self, call: Call, request: Any) -> object:
        try:
            checked = msgspec.convert(request, _Request)
        except msgspec.ValidationError as error:
            refusal = Refusal("invalid_request", f"That is not a JSON-RPC 2.0 request. {_brief(error)}.")
            return _failure(refusal, _id_of(request))
        name = checked.method
        # Only by the Unix socket, so that no phone or token can sign the audit trail with another's name.
        if checked.via is not None and call.device.kind == "local":
            call = replace(call, device=call.device._replace(name=checked.via), relayed=True)

        async def run(*positional: object, **named: object) -> Result:
            try:
                return Success(await self._run(call, name, list(positional) or named))
            except Refusal as refusal:
                raise JsonRpcError(**_error(refusal)) from None

        return await async_dispatch_to_serializable(
            request, {name: run}, deserializer=_as_it_is, validator=_as_it_is
        )

    async def _run(self, call: Call, name: str, given: object) -> msgspec.Raw:
        if not (method := self._methods.get(name)):
            raise Refusal("unknown_method", f"There is no method {name[:80]!r}.")
        try:
            params = msgspec.convert(given, method.params)
        except msgspec.ValidationError as error:
            raise Refusal("invalid_params", f"Wrong params for {name}. {_brief(error)}.") from None
        device = call.device.id
        if self._in_flight[device] >= CALL_LIMIT:
            raise Refusal("too_many_calls", f"A device can have at most {CALL_LIMIT} calls in flight.")
        self._in_flight[device] += 1
        try:
            with explained():
                # Encoded here, so that a result which cannot be fails this call alone.
                return msgspec.Raw(msgspec.json.encode(await method.handler(call, params)))
        except Refusal:
            raise
        except Exception as error:
            log_failure(name, error)
            raise Refusal("internal", INTERNAL) from None
        finally:
            self._in_flight[device] -= 1


class NotificationEncoder:
    """A broadcast hands one event to every client in turn, so remembering the last encodes it once."""

    def __init__(self) -> None:
        self._event: Wire | None = None
        self._frame = ""

    def encode(self, event: Wire) -> str:
        if event is not self._event:
            notification = {"jsonrpc": "2.0", "method": NOTIFICATIONS[type(event)], "params": event}
            self._frame = msgspec.json.encode(notification).decode()
            self._event = event
        return self._frame


def log_failure(what: str, error: BaseException) -> None:
    """Log the type and the stack. An exception's own text can quote a message, so it is left out."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", what, type(error).__name__, stack.rstrip())
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    for cause in filter(None, inner):
        log_failure("Beneath that, a step", cause)


def _decode(frame: bytes) -> object:
    if len(frame) > FRAME_LIMIT:
        raise Refusal("too_large", TOO_LARGE)
    try:
        decoded = msgspec.json.decode(frame)
    except msgspec.DecodeError as error:
        raise Refusal("parse_error", f"That request cannot be read. {error}.") from None
    except (UnicodeDecodeError, RecursionError):
        raise Refusal("parse_error", "That request is not UTF-8 JSON, or is nested too deeply.") from None
    if isinstance(decoded, list) and not 0 < len(decoded) <= CALL_LIMIT:
        raise Refusal("invalid_request", f"A batch must hold 1 to {CALL_LIMIT} requests.")
    return decoded


def _id_in(frame: bytes) -> Id:
    try:
        return msgspec.json.decode(frame, type=_Identified).id
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def _id_of(decoded: object) -> Id:
    try:
        return msgspec.convert(decoded, _Identified).id
    except msgspec.ValidationError:
        return None


def _brief(error: msgspec.ValidationError) -> str:
    """It quotes the value or the name that is wrong, however long, and then says where that is."""
    said = str(error)
    return said if len(said) <= 200 else f"{said[:100]}…{said[-100:]}"


def _error(refusal: Refusal) -> dict[str, Any]:
    code = _CODES.get(refusal.reason, _REFUSED)
    return {"code": code, "message": refusal.message, "data": {"reason": refusal.reason}}


def _failure(refusal: Refusal, request_id: Id) -> dict[str, object]:
    return {"jsonrpc": "2.0", "error": _error(refusal), "id": request_id}


def _as_it_is(request: Any) -> Any:
    return request
