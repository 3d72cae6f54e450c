"""JSON-RPC with another machine, for the life of one ssh process. It is asked, and may ask nothing back."""

import asyncio
import itertools
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

import anyio
import msgspec
from anyio.abc import Process
from anyio.lowlevel import checkpoint
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.to_thread import run_sync
from msgspec import Raw, Struct

from farpane.access.devices import FARPANE
from farpane.machines import ssh
from farpane.machines.addresses import Address
from farpane.machines.scope import Scope
from farpane.refusal import Refusal
from farpane.render.text import first_line, one_line
from farpane.wire.base import Params, Wire
from farpane.wire.notifications import NOTIFICATIONS

Result = TypeVar("Result", bound=Wire)

FRAME_LIMIT = 16_000_000
CALL_LIMIT = 64  # well under a device's, so that one host cannot use up its calls
CALL_SECONDS = 120
PING_SECONDS = 5
SILENT_PINGS = 3

# A few at a time, so that no dialog queues behind megabytes, and we are not dropped there as a slow client.
_BULKY, _BULKY_AT_ONCE = {"media.read", "upload.append"}, 3
_OURS_TO_SAY = {"unpaired", "locked", "host_offline", "link_lost"}
_IN_A_THREAD = 30_000  # bytes of JSON, past which cleaning would hold up other clients
_LAST_WORDS = 2_000  # bytes of stderr
_EXIT_SECONDS = 2
_OPENING = b'{"jsonrpc"'
_EVENTS = {name: kind for kind, name in NOTIFICATIONS.items()}


class _Cause(Struct):
    reason: str


class _Error(Struct):
    message: str
    data: _Cause


class _Frame(Struct):
    id: int | None = None
    method: str | None = None
    params: Raw = Raw()
    result: Raw = Raw()
    error: _Error | None = None


class _Asked(NamedTuple):
    result: type[Wire]
    then: Callable[[Any], None] | None
    answer: asyncio.Future[Wire | Refusal]


class Link:
    def __init__(self, address: Address, scope: Scope, on_event: Callable[[Wire], None]) -> None:
        self._address, self._scope, self._on_event = address, scope, on_event
        self._ids = itertools.count(1)
        self._asked: dict[int, _Asked] = {}
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self._bulk = anyio.Semaphore(_BULKY_AT_ONCE)
        self._complaints = b""
        self._life = anyio.CancelScope()
        self._failure: Refusal | None = None
        self._silence = 0  # in pings
        self.heard: float | None = None
        self.overdue = False  # with an answer, since it was last heard

    async def run(self) -> Refusal:
        """Returns why it ended."""
        try:
            # With a session of its own, ssh has no terminal to prompt on, and does not get our Ctrl+C.
            process = await anyio.open_process(ssh.link_command(self._address), start_new_session=True)
        except OSError as error:
            self.fail(Refusal("ssh_missing", f"Cannot run ssh: {error.strerror}. Install OpenSSH's client."))
        else:
            async with process:
                try:
                    await self._converse(process)
                finally:
                    with suppress(OSError):  # it has ended by itself
                        os.killpg(process.pid, signal.SIGKILL)  # with any ProxyCommand
        finally:
            for asked in self._asked.values():
                asked.answer.set_result(self._lost())
            self._asked.clear()
        assert self._failure
        return self._failure

    def fail(self, why: Refusal) -> None:
        self._failure = self._failure or why
        self._life.cancel()

    def give_up(self) -> None:
        self.fail(ssh.unreachable(self._address, "It does not answer"))

    def post(self, method: str, params: Params, device: str = FARPANE, id: int | None = None) -> None:
        """With no id, nothing comes back."""
        via = f"{device} via {socket.gethostname()}"
        request = {"jsonrpc": "2.0", "method": method, "params": params, "via": via}
        self._unsent.put_nowait(msgspec.json.encode(request | {"id": id} if id else request) + b"\n")

    async def call(
        self,
        method: str,
        params: Params,
        result: type[Result],
        device: str = FARPANE,
        then: Callable[[Result], None] | None = None,
    ) -> Result:
        """`then` has the result before any notification that followed it is heard."""
        async with self._bulk if method in _BULKY else nullcontext():
            answer = await self._ask(method, params, device, _Asked(result, then, asyncio.Future()))
        if isinstance(answer, Refusal):
            raise answer
        assert isinstance(answer, result)
        return answer

    async def _ask(self, method: str, params: Params, device: str, asked: _Asked) -> Wire | Refusal:
        if self._failure:
            return self._lost()
        if len(self._asked) >= CALL_LIMIT:
            return Refusal("too_many_calls", f"{self._address.name} has {CALL_LIMIT} calls to answer first.")
        self._asked[id := next(self._ids)] = asked
        self.post(method, params, device, id)
        try:
            with anyio.move_on_after(CALL_SECONDS):
                return await asyncio.shield(asked.answer)
            self.give_up()
            return self._lost()
        finally:
            self._asked.pop(id, None)

    async def _converse(self, process: Process) -> None:
        with self._life:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._write, process)
                tasks.start_soon(self._keep_pulse)
                with anyio.CancelScope() as ending:
                    async with anyio.create_task_group() as last_words:
                        last_words.start_soon(self._note_complaints, process)
                        await self._read(process)
                        ending.deadline = anyio.current_time() + _EXIT_SECONDS
                        await process.wait()
                complaints = self._complaints.decode(errors="replace")
                self.fail(ssh.diagnose(self._address, process.returncode, complaints))

    async def _write(self, process: Process) -> None:
        assert process.stdin
        with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError, OSError):
            while True:
                await process.stdin.send(await self._unsent.get())

    async def _note_complaints(self, process: Process) -> None:
        assert process.stderr
        async for chunk in process.stderr:
            self._complaints = (self._complaints + chunk)[-_LAST_WORDS:]

    async def _keep_pulse(self) -> None:
        """ssh's own keepalive would miss a Farpane that hangs, and is off when it shares a connection."""
        while True:
            await anyio.sleep(PING_SECONDS)
            self.overdue |= self._silence > 0
            if self._silence == SILENT_PINGS:
                self.give_up()
            self._silence += 1
            self.post("ping", Params(), id=next(self._ids))

    async def _read(self, process: Process) -> None:
        assert process.stdout
        lines = BufferedByteReceiveStream(process.stdout)
        try:
            while True:
                line = await lines.receive_until(b"\n", FRAME_LIMIT)
                # A login script may print before Farpane does.
                if self.heard or (line := b"".join(line.partition(_OPENING)[1:])):
                    self.heard, self._silence, self.overdue = time.time(), 0, False
                    await self._take(msgspec.json.decode(line, type=_Frame))
                await checkpoint()
        except anyio.IncompleteRead:
            return
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, anyio.DelimiterNotFound):
            self.fail(bad_answer(self._address.name))

    async def _take(self, frame: _Frame) -> None:
        if frame.method is not None:
            if kind := _EVENTS.get(frame.method):
                self._on_event(await self._adopt(frame.params, kind))
        elif asked := self._asked.get(frame.id or 0):
            answer: Wire | Refusal
            if error := frame.error:
                said = first_line(one_line(error.message[:2000]), 500)
                reason = "refused" if error.data.reason in _OURS_TO_SAY else error.data.reason[:64]
                answer = Refusal(reason, f"{self._address.name}: {said}")
            else:
                answer = await self._adopt(frame.result, asked.result)
            if self._asked.pop(frame.id or 0, None):  # unless the caller has left meanwhile
                asked.answer.set_result(answer)
                if asked.then and not error:
                    asked.then(answer)

    async def _adopt(self, sent: Raw, kind: type[Wire]) -> Wire:
        def adopt() -> Wire:
            return self._scope.inward(msgspec.json.decode(sent, type=kind))

        return await run_sync(adopt) if len(sent) > _IN_A_THREAD else adopt()

    def _lost(self) -> Refusal:
        unknown = "so it is not known whether that arrived"
        return Refusal("link_lost", f"The link to {self._address.name} broke before it answered, {unknown}.")


def bad_answer(name: str) -> Refusal:
    fix = "Upgrade Farpane on both machines."
    return Refusal("bad_answer", f"{name} sent something that this Farpane cannot read. {fix}")
