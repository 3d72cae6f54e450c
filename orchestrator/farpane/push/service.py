"""What clients can do about push."""

import secrets
import sqlite3
import time
from collections.abc import Mapping

import anyio

from farpane.access.devices import Device
from farpane.config import Config
from farpane.machines.fleet import Fleet
from farpane.push import notices
from farpane.push.gateway import Gateway
from farpane.push.notifier import Notifier
from farpane.push.store import Store
from farpane.refusal import Refusal
from farpane.sessions.roster import Roster
from farpane.wire.push import PushDevice, PushOutcome, PushSettings, PushStatus, SubscribeParams

CONFIRMATION = 8  # seconds that a test waits for the device


class Push:
    def __init__(
        self,
        state: sqlite3.Connection,
        roster: Roster,
        fleet: Fleet,
        config: Config,
        environ: Mapping[str, str],
    ) -> None:
        self._store = Store(state)
        self._gateway = Gateway(self._store, config, environ)
        self.notifier = Notifier(self._store, self._gateway, roster, fleet, config)
        self._trials: dict[str, tuple[str, anyio.Event]] = {}  # by device: its last test

    async def key(self) -> str:
        return (await self._gateway.keys()).public

    def status(self, devices: list[Device]) -> PushStatus:
        known = self._store.recipients()
        listed = [each for each in devices if each.kind == "browser" or each.id in known]
        pairs = ((each, self._store.recipient(each.id)) for each in listed)
        return PushStatus(
            [PushDevice(each.id, each.name, bool(to.subscription), to.outcome) for each, to in pairs]
        )

    def settings(self, device: Device) -> PushSettings:
        to = self._store.recipient(device.id)
        return PushSettings(
            bool(to.subscription), to.dialogs, to.turns, to.outcome, sorted(self._store.muted)
        )

    async def subscribe(self, device: Device, subscription: SubscribeParams) -> None:
        if device.kind == "local":
            raise Refusal("unsupported", "Only a paired browser or a token can subscribe.")
        self._gateway.audience(subscription.endpoint)
        await self._gateway.keys()
        before = self._store.recipient(device.id)
        if subscription.endpoint == before.gone:
            raise Refusal(
                "subscription_gone", "The push service has ended that subscription. Make a new one."
            )
        if subscription == before.subscription:
            return
        # A browser that is paired again is a new device, with the subscription of the old.
        for other, to in self._store.subscribed().items():
            if to.subscription and to.subscription.endpoint == subscription.endpoint:
                self._store.update(other, subscription=None)
        self._store.update(device.id, subscription=subscription, outcome=None, seen=time.time())
        self.notifier.resubscribed(device.id)

    def unsubscribe(self, device: Device) -> None:
        self._store.update(device.id, subscription=None, outcome=None)
        self.notifier.bell.ring()

    def choose(self, device: Device, **choices: bool | None) -> None:
        self._store.update(device.id, **{name: on for name, on in choices.items() if on is not None})
        self.notifier.bell.ring()

    def mute(self, session: str, muted: bool) -> None:
        self._store.mute(session, muted)
        self.notifier.bell.ring()

    async def test(self, device: Device) -> PushOutcome:
        if (subscription := self._store.recipient(device.id).subscription) is None:
            raise Refusal("not_subscribed", "Notifications are off on this device. Turn them on first.")
        receipt, shown = self._trials[device.id] = secrets.token_urlsafe(12), anyio.Event()
        outcome = await self._gateway.push(
            device.id, subscription, notices.trial(receipt), self.notifier.badge
        )
        if outcome.state == "accepted":
            with anyio.move_on_after(CONFIRMATION):
                await shown.wait()
        return self._confirmed(device) if shown.is_set() else outcome

    def confirm(self, device: Device, receipt: str) -> None:
        """It counts even if the test has stopped waiting."""
        awaited, shown = self._trials.get(device.id, (None, None))
        if shown is None or receipt != awaited:
            raise Refusal("unknown_receipt", "That is not this device's last test.")
        shown.set()
        self._confirmed(device)

    def _confirmed(self, device: Device) -> PushOutcome:
        outcome = PushOutcome("confirmed", "Confirmed by this phone.", int(time.time() * 1000))
        self._store.update(device.id, outcome=outcome)
        return outcome
