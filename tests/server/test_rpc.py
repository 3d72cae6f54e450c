import asyncio
import json
import sqlite3
import sys

import pytest

from farpane.access.devices import Device
from farpane.refusal import Refusal
from farpane.server.calls import Call, Method
from farpane.server.rpc import CALL_LIMIT, FRAME_LIMIT, Dispatcher
from farpane.server.watches import PostWatcher
from farpane.wire.base import Params, Wire

CALL = Call(None, PostWatcher(), Device("1", "phone", "browser", 0))


class TextParams(Params):
    text: str


class Echo(Wire):
    text: str


async def echo(call, params):
    return Echo(params.text)


async def refuse(call, params):
    raise Refusal("no_thanks", "Not now.")


async def crash(call, params):
    raise sqlite3.IntegrityError(params.text)


def dispatcher(*handlers):
    return Dispatcher({handler.__name__: Method(handler, TextParams, Echo) for handler in handlers})


def request(method, **fields):
    return {"jsonrpc": "2.0", "method": method, "params": {"text": "hi"}, **fields}


def answer(frame):
    frame = frame if isinstance(frame, bytes) else json.dumps(frame).encode()
    response = asyncio.run(dispatcher(echo, refuse, crash).answer(frame, CALL))
    return response and json.loads(response)


@pytest.mark.parametrize("request_id", [0, "a", 1.5, None])
def test_a_result_carries_its_id(request_id):
    expected = {"jsonrpc": "2.0", "result": {"text": "hi"}, "id": request_id}
    assert answer(request("echo", id=request_id)) == expected


def test_a_refusal_is_a_sentence_and_a_reason():
    error = answer(request("refuse", id=1))["error"]
    assert error == {"code": -32000, "message": "Not now.", "data": {"reason": "no_thanks"}}


@pytest.mark.parametrize(
    ("frame", "code", "reason", "named", "request_id"),
    [
        (b"{", -32700, "parse_error", "cannot be read", None),
        (b"", -32700, "parse_error", "cannot be read", None),
        (b'"\xff"', -32700, "parse_error", "UTF-8", None),
        (b'"\\ud800"', -32700, "parse_error", "cannot be read", None),
        (b"[" * 200_000, -32700, "parse_error", "nested", None),
        (b"7", -32600, "invalid_request", "object", None),
        ([], -32600, "invalid_request", "batch", None),
        ([1] * (CALL_LIMIT + 1), -32600, "invalid_request", str(CALL_LIMIT), None),
        ({"method": "echo", "id": 3}, -32600, "invalid_request", "jsonrpc", 3),
        (request("echo", id={}), -32600, "invalid_request", "id", None),
        (request("nope", id=3), -32601, "unknown_method", "nope", 3),
        (request("echo", id=3, params=None), -32602, "invalid_params", "text", 3),
        (request("echo", id=3, params={"text": 1}), -32602, "invalid_params", "text", 3),
        (request("echo", id=3, params={"text": "", "named": 1}), -32602, "invalid_params", "named", 3),
        (request("echo", id=3, params=["hi"]), -32602, "invalid_params", "object", 3),
        (request("echo", id=3, params={"text": "x" * FRAME_LIMIT}), -32000, "too_large", "1 MB", 3),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_cause(frame, code, reason, named, request_id):
    response = answer(frame)
    error = response["error"]
    assert (error["code"], error["data"]["reason"], response["id"]) == (code, reason, request_id)
    assert named in error["message"]


def test_the_largest_message_fits_even_escaped():
    text = "😀" * (256 * 1024 // 4)
    assert answer(request("echo", id=1, params={"text": text}))["result"] == {"text": text}


def test_a_crash_is_logged_and_its_text_goes_nowhere(caplog):
    response = answer(request("crash", id=1, params={"text": "my own words"}))
    assert response["error"]["data"]["reason"] == "internal"
    assert "crash failed with IntegrityError" in caplog.text
    assert "my own words" not in caplog.text + json.dumps(response)


def test_notifications_get_no_response():
    assert answer(request("echo")) is answer([request("refuse"), request("nope")]) is None


def test_each_member_of_a_batch_stands_alone():
    responses = answer([request("echo", id=1), 7, request("echo"), request("crash", id=2)])
    assert [(r["id"], "result" in r) for r in responses] == [(1, True), (None, False), (2, False)]


def test_a_refusal_quotes_little_of_a_long_value():
    message = answer(request("echo", id=1, jsonrpc="x" * 100_000))["error"]["message"]
    assert len(message) < 300
    assert "jsonrpc" in message


def test_a_request_nested_almost_too_deeply_to_read_is_refused():
    for depth in range(sys.getrecursionlimit() - 150, sys.getrecursionlimit()):
        assert "error" in answer(b'{"id": 1, "params": %s}' % (b"[" * depth + b"]" * depth))


def test_a_device_with_too_many_calls_in_flight_holds_up_only_itself():
    async def scenario():
        entered, release = asyncio.Semaphore(0), asyncio.Event()

        async def hang(call, params):
            entered.release()
            await release.wait()
            return Echo("")

        rpc = dispatcher(echo, hang)

        async def send(frame, device):
            call = Call(None, PostWatcher(), CALL.device._replace(id=device))
            return json.loads(await rpc.answer(json.dumps(frame).encode(), call))

        hung = asyncio.create_task(send([request("hang", id=1)] * CALL_LIMIT, "busy"))
        for _ in range(CALL_LIMIT):
            await entered.acquire()
        assert (await send(request("echo", id=1), "busy"))["error"]["data"]["reason"] == "too_many_calls"
        assert "result" in await send(request("echo", id=1), "other")
        release.set()
        await hung
        assert "result" in await send(request("echo", id=1), "busy")

    asyncio.run(scenario())
