"""Devices, their passkeys and locks, and the audit trail."""

from typing import Annotated, Literal

from msgspec import Meta

from farpane.wire.base import Params, Wire


class ListedDevice(Wire, frozen=True):
    id: str
    name: str
    kind: Literal["browser", "token", "local", "connector"]
    created: int
    current: bool  # it is the caller
    passkey: bool
    lock: bool  # it must show its passkey after some minutes away


class DeviceList(Wire, frozen=True):
    devices: list[ListedDevice]  # oldest first


class DeviceParams(Params, frozen=True):
    device: str  # its id


class RenameDeviceParams(DeviceParams, frozen=True):
    name: str


class LockParams(Params, frozen=True):
    on: bool


class AuditEntry(Wire, frozen=True):
    at: int
    device: str | None  # its name at the time; null for a stranger
    action: str  # a method's name, or a word like one for what has no method
    session: str | None
    subject: str | None  # the session's project, or the device that was acted on
    outcome: str  # "ok", "interrupted", or a refusal's reason


class AuditParams(Params, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=20_000)] = 100


class AuditTrail(Wire, frozen=True):
    entries: list[AuditEntry]  # newest first
