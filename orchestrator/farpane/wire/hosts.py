"""Hosts: the other machines whose sessions this one lists."""

from typing import Literal

from farpane.wire.base import Params, Wire

# Raised whenever a result or a notification changes in a way that the last release cannot read.
PROTOCOL = 1


class HostState(Wire, frozen=True):
    name: str
    state: Literal["connecting", "online", "offline"]  # connecting: no attempt has ended yet
    heard: int | None = None  # unless it is online: when it last answered, if it ever has
    reason: str | None = None  # why it is offline, as a stable word
    message: str | None = None  # the same, with the next step


class HostList(Wire, frozen=True):
    hosts: tuple[HostState, ...]  # by name


class Greeting(Wire, frozen=True):
    protocol: int
    version: str
    instance: str  # new at each start, which shows when two names lead to one server


class HostParams(Params, frozen=True, kw_only=True):
    host: str | None = None  # null: this machine


class RetryParams(Params, frozen=True):
    name: str | None = None  # null: every host
