"""Every other machine."""

import secrets
from collections.abc import Iterator
from functools import cached_property

import anyio
from anyio.abc import TaskGroup

from farpane.feed import Feed
from farpane.machines.addresses import Addresses, unknown_host
from farpane.machines.machine import Machine
from farpane.machines.scope import host_in, ids_in
from farpane.refusal import Refusal
from farpane.wire.base import Params, Wire
from farpane.wire.hosts import PROTOCOL, Greeting, HostList, HostState
from farpane.wire.messages import Message, MessageChanged
from farpane.wire.push import Occasions
from farpane.wire.sessions import Session


class Fleet:
    def __init__(self, addresses: Addresses, tasks: TaskGroup) -> None:
        self._addresses, self._tasks = addresses, tasks
        self._instance = secrets.token_hex(8)
        self._machines: dict[str, Machine] = {}
        self.session_changes: Feed[Wire] = Feed()  # and those of the hosts themselves
        self.message_changes: Feed[Wire] = Feed()
        self.occasion_changes: Feed[Wire] = Feed()
        self._reload()

    def __iter__(self) -> Iterator[Machine]:
        return iter(self._machines.values())

    @cached_property
    def greeting(self) -> Greeting:
        from importlib.metadata import version  # slow to import

        return Greeting(PROTOCOL, version("farpane"), self._instance)

    def states(self) -> tuple[HostState, ...]:
        return tuple(machine.state for machine in self)

    def sessions(self) -> list[Session]:
        return [session for machine in self for session in machine.mirror.sessions.values()]

    def messages(self) -> list[Message]:
        return [message for machine in self for message in machine.mirror.messages.values()]

    def session(self, id: str) -> Session | None:
        machine = self._holder(id)
        return machine.mirror.sessions.get(id) if machine else None

    def owner(self, params: Params) -> Machine | None:
        """The machine that a call's ids or its `host` name. None is this one."""
        owners = set(map(self._holder, ids_in(params)))
        if host := getattr(params, "host", None):
            if host.lower() not in self._machines:
                raise unknown_host(host)
            owners.add(self._machines[host.lower()])
        if len(owners) > 1:
            raise Refusal("mixed_hosts", "That names things on two machines. A call can reach only one.")
        return next(iter(owners), None)

    async def retry(self, name: str | None) -> None:
        self._reload()
        async with anyio.create_task_group() as tasks:
            for machine in self:
                if name is None or name.lower() == machine.name:
                    tasks.start_soon(machine.retry)

    def _holder(self, id: str) -> Machine | None:
        return self._machines.get(host_in(id) or "")

    def _reload(self) -> None:
        before, wanted = {each.address: each for each in self}, self._addresses.all()
        if list(before) == wanted:
            return
        for address in before.keys() - wanted:
            before[address].remove()
        self._machines = {}
        for address in wanted:
            if not (machine := before.get(address)):
                machine = Machine(address, self._addresses, self._publish, self._known_as)
                self._tasks.start_soon(machine.run)
            self._machines[address.name] = machine
        self.session_changes.publish(HostList(self.states()))

    def _publish(self, news: Wire) -> None:
        match news:
            case HostState():
                self.session_changes.publish(HostList(self.states()))
            case MessageChanged():
                self.message_changes.publish(news)
            case Occasions():
                self.occasion_changes.publish(news)
            case _:
                self.session_changes.publish(news)

    def _known_as(self, instance: str) -> str | None:
        if instance == self._instance:
            return "this machine"
        return next((machine.name for machine in self if machine.instance == instance), None)
