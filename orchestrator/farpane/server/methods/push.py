"""Subscribing to Web Push, choosing what is pushed, and proving that it arrives."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params
from farpane.wire.push import (
    ChooseParams,
    ConfirmParams,
    MuteParams,
    Occasions,
    PresenceParams,
    PushKey,
    PushOutcome,
    PushSettings,
    PushStatus,
    SubscribeParams,
)


@method("push.status", writes=False)
async def status(call: Call, params: Params) -> PushStatus:
    return call.services.push.status(call.services.access.devices.all())


@method("push.settings", writes=False)
async def settings(call: Call, params: Params) -> PushSettings:
    return call.services.push.settings(call.device)


@method("push.key", writes=False)
async def key(call: Call, params: Params) -> PushKey:
    return PushKey(await call.services.push.key())


@method("push.subscribe")
async def subscribe(call: Call, params: SubscribeParams) -> Done:
    await call.services.push.subscribe(call.device, params)
    return Done()


@method("push.unsubscribe")
async def unsubscribe(call: Call, params: Params) -> Done:
    call.services.push.unsubscribe(call.device)
    return Done()


@method("push.choose")
async def choose(call: Call, params: ChooseParams) -> Done:
    call.services.push.choose(call.device, dialogs=params.dialogs, turns=params.turns)
    return Done()


@method("push.mute")
async def mute(call: Call, params: MuteParams) -> Done:
    call.services.session(params.session)  # refuses one that has ended
    call.services.push.mute(params.session, params.muted)
    return Done()


@method("push.presence", writes=False)
async def presence(call: Call, params: PresenceParams) -> Done:
    notifier = call.services.push.notifier
    # A hidden app also says that it is not looking each time that it connects.
    if params.looking or notifier.presence.is_looking(call.device.id):
        notifier.saw(call.device.id)
    if params.looking:
        call.watcher.keep("presence", notifier.presence.begin(call.device.id))
    else:
        call.watcher.drop("presence")
    return Done()


@method("push.test")
async def send_test(call: Call, params: Params) -> PushOutcome:
    return await call.services.push.test(call.device)


@method("push.confirm", writes=False)
async def confirm(call: Call, params: ConfirmParams) -> Done:
    call.services.push.confirm(call.device, params.receipt)
    return Done()


@method("occasions.watch", writes=False)
async def watch_occasions(call: Call, params: Params) -> Occasions:
    """For the machine that sends this one's pushes. Then sends `occasions.changed`."""
    occasions, cancel = call.services.push.notifier.watch(call.watcher.notify)
    call.watcher.keep("occasions", cancel)
    return occasions
