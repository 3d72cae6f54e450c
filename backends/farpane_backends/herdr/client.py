"""herdr's wire: one JSON line each way, and one request to a connection. It is not JSON-RPC."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager

import anyio
import msgspec
from anyio.streams.buffered import BufferedByteReceiveStream

from farpane_backends.herdr.connection import connect
from farpane_backends.herdr.replies import Done, Reply, Result
from farpane_backends.protocol import BackendError, NotRunning, PaneGone, Unreachable

PATIENCE = 4.0
_LONGEST = 8_000_000  # bytes in a reply; a large screen in which every cell has its own colours is under half
_ASKING_AGAIN = (0.008, 0.016)  # a reply takes about 0.3 ms
_HUNG = "herdr is not answering. Its sessions return when it does."

NextEvent = Callable[[], Awaitable[object]]


class Client:
    def __init__(self, address: str) -> None:
        self._address = address

    async def call(self, method: str, result: type[Result], /, **params: object) -> Result:
        async with self._request(method, result, params) as (answer, _):
            return answer

    async def ask(self, method: str, result: type[Result], /, **params: object) -> Result:
        """As `call`, for a method that changes nothing. If herdr is asleep on it, asking again is quicker."""
        outcomes: list[Result | BackendError] = []

        async def attempt() -> None:
            try:
                outcomes.append(await self.call(method, result, **params))
            except BackendError as error:
                outcomes.append(error)
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            for pause in _ASKING_AGAIN:
                tasks.start_soon(attempt)
                await anyio.sleep(pause)
            await attempt()
        if isinstance(first := outcomes[0], BackendError):
            raise first
        return first

    @asynccontextmanager
    async def subscribe(self, entries: Sequence[Mapping[str, str]]) -> AsyncIterator[NextEvent]:
        async with self._request("events.subscribe", Done, {"subscriptions": entries}) as (_, lines):
            yield lambda: _receive(lines, Done)

    @asynccontextmanager
    async def _request(
        self, method: str, result: type[Result], params: Mapping[str, object]
    ) -> AsyncIterator[tuple[Result, BufferedByteReceiveStream]]:
        request = msgspec.json.encode({"id": "farpane", "method": method, "params": params}) + b"\n"
        with _explained():
            connection = await connect(self._address, request)
        async with BufferedByteReceiveStream(connection) as lines:
            with _explained(), anyio.fail_after(PATIENCE):
                answer = (await _receive(lines, result)).result
            if answer is None:
                raise Unreachable("herdr's socket sent a reply with no result in it.")
            yield answer, lines


async def _receive(lines: BufferedByteReceiveStream, result: type[Result]) -> Reply[Result]:
    with _explained():
        line = await lines.receive_until(b"\n", _LONGEST)
        reply: Reply[Result] = msgspec.json.decode(line, type=Reply[result])  # type: ignore[valid-type]
    match reply.error:
        case None:
            return reply
        case error if error.code == "pane_not_found":
            raise PaneGone
        case error if error.code == "server_unavailable":
            raise Unreachable("herdr is stopping or restarting.")
        case error:
            raise BackendError(f"herdr refused: {(error.message or error.code)[:200].rstrip('.')}.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        raise NotRunning("herdr is not running.") from None
    except (TimeoutError, BlockingIOError):  # the second when its queue of connections is full
        raise Unreachable(_HUNG) from None
    except (anyio.IncompleteRead, ConnectionError):
        raise Unreachable("herdr closed the connection before it had finished its reply.") from None
    except OSError as error:
        raise Unreachable(f"herdr's socket cannot be used: {error.strerror or error}.") from None
    except anyio.DelimiterNotFound:
        raise Unreachable(f"herdr sent a reply of over {_LONGEST // 1_000_000} MB.") from None
    except msgspec.ValidationError as error:
        raise Unreachable(f"herdr sent a reply that Farpane does not understand: {error}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Unreachable("herdr's socket sent something that is not JSON.") from None
