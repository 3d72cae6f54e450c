"""One other machine: staying linked to it, and what is known of it while it cannot be reached."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import anyio
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from farpane.bell import Bell
from farpane.feed import Cancel
from farpane.machines import ssh
from farpane.machines.addresses import Address, Addresses
from farpane.machines.follows import Follows, Watched
from farpane.machines.link import Link, Result, bad_answer
from farpane.machines.mirror import Mirror
from farpane.machines.scope import Scope, outward
from farpane.refusal import Refusal
from farpane.state import surviving
from farpane.wire.base import Params, Wire
from farpane.wire.hosts import PROTOCOL, Greeting, HostState
from farpane.wire.messages import MessageChanged, MessageList, MessageParams
from farpane.wire.push import Occasions
from farpane.wire.sessions import Session, SessionList

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
PATIENCE = 1.0
OPENING_SECONDS = 30
REMEMBER_SOONEST, REMEMBER_LATEST = 1, 600
STEADY = 3.0  # a link that has lasted this long starts the pauses afresh


class _Memory(Struct, frozen=True):
    sessions: list[Session] = []
    heard: int | None = None
    lost: float | None = None


class Machine:
    """`publish` gets its state and its mirror's news. `known_as` names whoever else has an instance."""

    def __init__(
        self,
        address: Address,
        addresses: Addresses,
        publish: Callable[[Wire], None],
        known_as: Callable[[str], str | None],
    ) -> None:
        memory = _Memory()
        with suppress(msgspec.DecodeError):  # a copy in another release's shape; the host will say it again
            memory = msgspec.json.decode(addresses.memory(address), type=_Memory)
        self._memory = memory
        self.address, self.name = address, address.name
        self.state = HostState(self.name, "connecting", memory.heard)
        self.lost = memory.lost  # when it was found to be offline
        self.instance: str | None = None
        self.mirror = Mirror(memory.sessions, publish)
        self._addresses, self._publish, self._known_as = addresses, publish, known_as
        self._scope = Scope(address)
        self._follows = Follows(self._unwatch)
        self._link: Link | None = None  # once it is online
        self._life = anyio.CancelScope()
        self._bell = Bell()
        self._comings_and_goings = Bell()
        self._tried = anyio.Event()

    async def run(self) -> None:
        pause = FIRST_PAUSE
        with self._life:
            while True:
                began = anyio.current_time()
                if await self._hold_link() and anyio.current_time() - began > STEADY:
                    pause = FIRST_PAUSE
                with anyio.move_on_after(pause):
                    await self._bell.sleep()
                pause = min(2 * pause, LONGEST_PAUSE)

    def remove(self) -> None:
        self._life.cancel()
        self._tried.set()
        self.mirror.clear()

    async def retry(self) -> None:
        """Returns once it is online, or has failed again."""
        if not self._link:
            self._bell.ring()
            await self._tried.wait()

    async def call(
        self,
        method: str,
        params: Params,
        result: type[Result],
        device: str,
        then: Callable[[Result], None] | None = None,
    ) -> Result:
        if not self._link:
            raise Refusal("host_offline", f"{self.name} is offline, so nothing was sent.")
        return await self._link.call(method, outward(params), result, device, then)

    async def poll(self, method: str, params: Params, result: type[Result], device: str) -> Result | None:
        """For a list that can do without it. Once slow, it is left out until it is heard again."""
        if (link := self._link) and not link.overdue:
            with suppress(Refusal), anyio.move_on_after(PATIENCE):
                return await link.call(method, params, result, device)
            link.overdue = time.time() - (link.heard or 0) > PATIENCE
        return None

    async def watch(
        self, watched: Watched, params: Params, device: str, listener: Callable[[Wire], None]
    ) -> tuple[Wire, Cancel]:
        """`listener` hears what follows the result, and nothing from before it."""
        answered: list[Wire] = []
        # Joined first, or another client's leaving could end the watch that this one is asking for.
        leave = self._follows.join(watched, lambda news: listener(news) if answered else None)
        try:
            return await self.call(watched.method, params, watched.result, device, answered.append), leave
        except BaseException:
            leave()
            raise

    async def _hold_link(self) -> bool:
        """Returns once it has ended, with whether it had come online."""

        def hear(news: Wire) -> None:
            self._follows.take(news)
            count = len(self.mirror.sessions)
            try:
                self.mirror.take(news)
            except OverflowError:
                link.fail(bad_answer(self.name))
            if len(self.mirror.sessions) != count:
                self._comings_and_goings.ring()

        link = Link(self.address, self._scope, hear)
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._open, link, hear)
                failure = await link.run()
                tasks.cancel_scope.cancel()
            self.lost = self.lost or time.time()
        finally:
            was_online, self._link, self.instance = self._link is not None, None, None
            if was_online:
                self._remember(link)
        if was_online and self._memory.heard:
            self.mirror.go_stale(self._memory.heard)
        self._keep(replace(self._memory, lost=self.lost))
        self._become(HostState(self.name, "offline", self._memory.heard, failure.reason, failure.message))
        return was_online

    async def _open(self, link: Link, hear: Callable[[Wire], None]) -> None:
        def come_online(listing: SessionList) -> None:
            self._link, self.lost = link, None
            hear(listing)
            self._become(HostState(self.name, "online"))

        try:
            with anyio.fail_after(OPENING_SECONDS):
                self._recognise(link, await link.call("hosts.greet", Params(), Greeting))
                await self._catch_up_on_messages(link, hear)
                for watched in self._follows:
                    await self._renew(link, watched)
                await link.call("occasions.watch", Params(), Occasions, then=hear)
                await link.call("sessions.watch", Params(), SessionList, then=come_online)
        except TimeoutError:
            link.give_up()
        except Refusal as refusal:
            is_older = refusal.reason == "unknown_method"
            link.fail(ssh.mismatch(self.name, older=True) if is_older else bad_answer(self.name))
        else:
            await self._keep_remembering(link)

    async def _keep_remembering(self, link: Link) -> None:
        """So that little is lost if this server is killed."""
        while True:
            self._remember(link)
            await anyio.sleep(REMEMBER_SOONEST)
            with anyio.move_on_after(REMEMBER_LATEST):
                await self._comings_and_goings.sleep()

    def _recognise(self, link: Link, greeting: Greeting) -> None:
        if greeting.protocol != PROTOCOL:
            link.fail(ssh.mismatch(self.name, older=greeting.protocol < PROTOCOL))
        elif other := self._known_as(greeting.instance):
            fix = f"Run `farpane host remove {self.name}`."
            link.fail(Refusal("same_machine", f"{self.name} is the same Farpane as {other}. {fix}"))
        else:
            self.instance = greeting.instance

    async def _catch_up_on_messages(self, link: Link, hear: Callable[[Wire], None]) -> None:
        """The list leaves out those that were finished while the link was down."""
        known = dict(self.mirror.messages)
        listed = await link.call("messages.watch", Params(), MessageList, then=hear)
        for key in known.keys() - {(each.session, each.id) for each in listed.messages}:
            try:
                await link.call("message.get", outward(MessageParams(*key)), MessageChanged, then=hear)
            except Refusal as refusal:
                if refusal.reason == "link_lost":
                    raise
                self.mirror.give_up(known[key])

    async def _renew(self, link: Link, watched: Watched) -> None:
        with suppress(Refusal):  # its session has ended, or the link has
            if watched in self._follows:
                renew = partial(self._follows.renew, watched)
                await link.call(watched.method, outward(watched.params), watched.result, then=renew)

    def _unwatch(self, watched: Watched) -> None:
        if self._link:
            self._link.post(f"{watched.subject}.unwatch", outward(watched.params))

    def _become(self, state: HostState) -> None:
        if state != self.state:
            self.state = state
            self._publish(state)
        self._tried.set()
        self._tried = anyio.Event()

    def _remember(self, link: Link) -> None:
        heard = int(1000 * (link.heard or 0))
        self._keep(_Memory(self.mirror.stale(heard), heard, self.lost))

    def _keep(self, memory: _Memory) -> None:
        before, self._memory = self._memory, memory
        if memory != before:
            with surviving():
                self._addresses.remember(self.address, msgspec.json.encode(memory))
