import asyncio
from types import SimpleNamespace

import pytest

from farpane.access.devices import Devices
from farpane.access.locks import AWAY_SECONDS, Locks
from farpane.access.passkeys import CHALLENGE_LIMIT, CHALLENGE_SECONDS, Passkeys, Proof
from farpane.refusal import Refusal


@pytest.fixture
def phone(state):
    """The id of a device with a passkey."""
    device = Devices(state).find(Devices(state).add_browser("")[1])
    state.execute(
        "INSERT INTO passkeys VALUES (?, 'a2V5', x'00', 0, 'https://desk.example', 0)", (device.id,)
    )
    return device.id


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


def test_being_there_keeps_a_lock_open_but_does_not_open_it(state, phone, clock):
    async def scenario():
        locks = Locks(state, clock=lambda: clock.now)
        assert not locks.is_locked(phone)
        locks.turn(phone, on=True)
        for _ in range(3):
            clock.now += AWAY_SECONDS - 1
            locks.prolong(phone)
            assert not locks.is_locked(phone)
        assert Locks(state).is_locked(phone)  # as after a restart
        clock.now += AWAY_SECONDS
        locks.prolong(phone)
        assert locks.is_locked(phone)

    asyncio.run(scenario())


def test_a_silent_device_is_announced_as_locked(state, phone):
    async def scenario():
        locks, announced = Locks(state, seconds=0.001, clock=lambda: 0), asyncio.Event()
        locks.lockings.listen(lambda _: announced.set())
        locks.turn(phone, on=True)
        await announced.wait()
        assert locks.is_locked(phone)

    asyncio.run(scenario())


def test_a_lock_needs_a_passkey_and_a_passkey_goes_with_its_device(state, phone):
    Devices(state).revoke(Devices(state).with_id(phone))
    assert Passkeys(state).id_of(phone) is None
    with pytest.raises(Refusal, match="Add a passkey"):
        Locks(state).turn(phone, on=True)


def test_a_challenge_is_good_once_and_not_for_long(state, clock):
    passkeys = Passkeys(state, lambda: clock.now)

    def reason(challenge):
        with pytest.raises(Refusal) as refused:
            asyncio.run(passkeys.identify(Proof(challenge, {"id": "other"})))
        return refused.value.reason

    crowded_out, used, late, *_ = (passkeys.challenge() for _ in range(CHALLENGE_LIMIT + 1))
    assert reason(used) == "unknown_passkey"
    assert {reason(used), reason(crowded_out), reason("invented")} == {"bad_passkey"}
    clock.now += CHALLENGE_SECONDS
    assert reason(late) == "bad_passkey"


@pytest.mark.parametrize("part", [None, 7, "", "é", "e30", "W10", "AAAA"])
def test_a_malformed_credential_is_refused(state, phone, part):
    passkeys = Passkeys(state)
    response = dict.fromkeys(["clientDataJSON", "authenticatorData", "signature", "attestationObject"], part)
    credential = {"id": "a2V5", "rawId": "a2V5", "type": "public-key", "response": response}
    for attempt in passkeys.identify, lambda proof: passkeys.add(phone, proof, "https://desk.example"):
        with pytest.raises(Refusal, match="could not be verified"):
            asyncio.run(attempt(Proof(passkeys.challenge(), credential)))
