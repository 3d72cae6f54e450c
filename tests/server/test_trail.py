import asyncio

import pytest

from farpane.access import scribe, trail
from farpane.access.scribe import Scribe
from farpane.access.trail import Act, Trail, recorded
from farpane.refusal import Refusal
from farpane.wire.access import AuditEntry


def entry(at, device="phone"):
    return AuditEntry(at, device, "dialog.answer", None, None, "ok")


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        (Refusal("dialog_changed", "private"), "dialog_changed"),
        (ValueError("private"), "failed"),
        (asyncio.CancelledError(), "interrupted"),
    ],
)
def test_a_failure_is_recorded_as_one_word(error, outcome):
    entries = []
    with pytest.raises(type(error)), recorded(Act("phone", "message.send"), entries.append):
        raise error
    assert [each.outcome for each in entries] == [outcome]


def test_the_oldest_entries_go_and_strangers_push_out_only_their_own(state, monkeypatch):
    monkeypatch.setattr(trail, "LIMIT", 3)
    monkeypatch.setattr(trail, "STRANGER_LIMIT", 2)
    Trail(state).extend(map(entry, range(5)))
    Trail(state).extend(entry(at, None) for at in range(10, 20))
    assert [each.at for each in Trail(state).latest(100)] == [19, 18, 4, 3, 2]


def test_recording_waits_for_no_disk_and_stopping_writes_what_is_left(state, tmp_path):
    async def scenario():
        writer = Scribe(tmp_path)
        async with writer.writing():
            writer.record(entry(1))
            assert Trail(state).latest(9) == []

    asyncio.run(scenario())
    assert Trail(state).latest(9) == [entry(1)]


def test_entries_that_cannot_be_written_are_kept_for_later(state, tmp_path, monkeypatch, caplog):
    def full(folder):
        raise Refusal("disk_full", "The disk is full.")

    async def scenario():
        writer = Scribe(tmp_path)
        with monkeypatch.context() as patch:
            patch.setattr(scribe, "open_state", full)
            async with writer.writing():
                writer.record(entry(1))
        writer.record(entry(2))
        return await writer.latest(9)

    assert asyncio.run(scenario()) == [entry(2), entry(1)]
    assert "disk is full" in caplog.text
