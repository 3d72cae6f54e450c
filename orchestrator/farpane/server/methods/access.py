"""Managing devices, the caller's own passkey and lock, and reading the audit trail."""

from farpane.refusal import Refusal
from farpane.server.calls import Call, method
from farpane.wire.access import (
    AuditParams,
    AuditTrail,
    DeviceList,
    DeviceParams,
    ListedDevice,
    LockParams,
    RenameDeviceParams,
)
from farpane.wire.base import Done, Params


@method("devices.list", writes=False)
async def list_devices(call: Call, params: Params) -> DeviceList:
    access = call.services.access
    return DeviceList(
        [
            ListedDevice(
                device.id,
                device.name,
                device.kind,
                device.created * 1000,
                current=device.id == call.device.id,
                passkey=access.passkeys.id_of(device.id) is not None,
                lock=access.locks.is_on(device.id),
            )
            for device in access.devices.all()
        ]
    )


@method("device.rename")
async def rename(call: Call, params: RenameDeviceParams) -> Done:
    devices = call.services.access.devices
    devices.rename(devices.with_id(params.device), params.name)
    return Done()


@method("device.revoke")
async def revoke(call: Call, params: DeviceParams) -> Done:
    access = call.services.access
    access.devices.revoke(access.devices.with_id(params.device))
    access.revocations.publish(None)
    return Done()


@method("passkey.remove")
async def remove_passkey(call: Call, params: Params) -> Done:
    """The lock goes with it."""
    call.services.access.passkeys.remove(call.device.id)
    return Done()


@method("lock.set")
async def set_lock(call: Call, params: LockParams) -> Done:
    call.services.access.locks.turn(call.device.id, on=params.on)
    return Done()


@method("lock.now")
async def lock_now(call: Call, params: Params) -> Done:
    locks = call.services.access.locks
    if not locks.is_on(call.device.id):
        raise Refusal("no_lock", "Turn on this device's lock first.")
    locks.lock(call.device.id)
    return Done()


@method("audit.list", writes=False)
async def list_audit(call: Call, params: AuditParams) -> AuditTrail:
    return AuditTrail(await call.services.access.scribe.latest(params.limit))
