"""The server's end of the worker, which lives only while a push may be near."""

import contextlib
import itertools
import math
import subprocess
import sys
from typing import TypeVar

import anyio
import msgspec
from anyio.abc import ByteReceiveStream, ByteSendStream
from anyio.streams.buffered import BufferedByteReceiveStream

from farpane.bell import Bell
from farpane.push.jobs import Job
from farpane.refusal import Refusal

LINGER = 300  # how long the worker outlasts the last reason to have it
PATIENCE = 30  # for it to start and do a job
_BROKEN = (OSError, anyio.IncompleteRead, anyio.BrokenResourceError, anyio.ClosedResourceError)

T = TypeVar("T")


class WorkerLink:
    def __init__(self) -> None:
        self._bell = Bell()
        self._wanted_until = 0.0
        self._numbers = itertools.count()
        self._unsent: list[bytes] = []
        self._waiting: dict[int, anyio.Event] = {}
        self._results: dict[int, object] = {}

    def expect(self, jobs: bool) -> None:
        """Keep the worker running for as long as jobs are expected, and a while longer."""
        self._wanted_until = math.inf if jobs else min(self._wanted_until, anyio.current_time() + LINGER)
        self._bell.ring()

    async def do(self, job: Job, result: type[T]) -> T:
        self._wanted_until = max(self._wanted_until, anyio.current_time() + LINGER)
        number = next(self._numbers)
        done = self._waiting[number] = anyio.Event()
        self._unsent.append(msgspec.json.encode((number, job)) + b"\n")
        self._bell.ring()
        try:
            with anyio.move_on_after(PATIENCE):
                await done.wait()
        finally:
            del self._waiting[number]
        if number not in self._results:
            raise Refusal(
                "push_failed", "The process that sends pushes stopped. If this repeats, reinstall Farpane."
            )
        return msgspec.convert(self._results.pop(number), result)

    async def run(self) -> None:
        while True:
            while anyio.current_time() >= self._wanted_until:
                await self._bell.sleep()
            try:
                await self._live()
            except* _BROKEN:
                self._wanted_until = 0.0  # one that cannot start is not started over and over
            self._unsent.clear()
            for done in self._waiting.values():
                done.set()

    async def _live(self) -> None:
        command = [sys.executable, "-P", "-m", "farpane.push.worker"]
        # A traceback could quote an endpoint.
        async with await anyio.open_process(command, stderr=subprocess.DEVNULL) as process:
            assert process.stdin and process.stdout
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._read, process.stdout)
                    await self._write(process.stdin)
                    tasks.cancel_scope.cancel()
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()

    async def _write(self, stdin: ByteSendStream) -> None:
        while anyio.current_time() < self._wanted_until:
            while self._unsent:
                await stdin.send(self._unsent.pop(0))
            with anyio.CancelScope(deadline=self._wanted_until):
                await self._bell.sleep()

    async def _read(self, stdout: ByteReceiveStream) -> None:
        lines = BufferedByteReceiveStream(stdout)
        while True:
            number, result = msgspec.json.decode(await lines.receive_until(b"\n", 65536))
            if done := self._waiting.get(number):
                self._results[number] = result
                done.set()
