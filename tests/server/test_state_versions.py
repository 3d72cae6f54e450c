"""Older and newer formats of the state. `states/` has a recording of each format that has been released."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from farpane.access.devices import Devices
from farpane.access.pairing import Pairing
from farpane.access.passkeys import Passkeys
from farpane.access.trail import Trail
from farpane.connector.clients import Clients
from farpane.connector.consents import Consents
from farpane.connector.grants import Grants
from farpane.history.notes import Notes
from farpane.machines.addresses import Addresses
from farpane.messages.letters import Letters
from farpane.push.store import Store
from farpane.refusal import Refusal
from farpane.state import MIGRATIONS, open_state

RECORDED_AT = 1_798_000_000
SESSION = "5e5510a00001"


def clock():
    return RECORDED_AT


def schema(state):
    return sorted(state.execute("SELECT name, sql FROM sqlite_master"))


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def recorded(request, tmp_path):
    (folder := tmp_path / "recorded").mkdir()
    with closing(sqlite3.connect(folder / "state.db")) as old:
        old.executescript((Path(__file__).parent / f"states/{request.param}.sql").read_text("utf-8"))
    with closing(open_state(folder)) as state:
        yield state


def test_a_recorded_state_ends_up_with_the_schema_of_a_new_one(recorded, state):
    assert schema(recorded) == schema(state)
    assert recorded.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
    assert recorded.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_recorded_state_lets_in_whom_it_did(recorded, tmp_path):
    token, phone = map(Devices(recorded).find, ("fp_dummy-1", "fp_dummy-2"))
    assert (token.name, phone.name) == ("script", "iphone-safari")
    assert Passkeys(recorded).id_of(phone.id) == "cGFzc2tleQ"
    assert Pairing(recorded, clock).redeem("KHKJ-QC9D", "Android")[0] == "android"
    assert [entry.outcome for entry in Trail(recorded).latest(9)] == ["bad_code", "ok"]

    assert Clients(recorded).find("chat").client_name == "Chat"
    grants = Grants(recorded, "https://desk.example/mcp", clock)
    assert grants.accessed_by("fpc_dummy-5").client_id == "chat"
    assert grants.rotate("dummy-3.dummy-6")
    consents = Consents(recorded, tmp_path, clock)
    (asking,), (folder,) = consents.waiting().requests, consents.waiting().folders
    consents.redeem(asking.id, "697F-PK4R")
    assert (consents.with_id(asking.id).verdict, folder.name) == ("approved", "shop")


def test_a_recorded_state_keeps_its_messages(recorded):
    letters = Letters(recorded, RECORDED_AT * 1000)
    waiting, unsure = letters.open()
    assert (waiting.text, waiting.stage, waiting.steer) == ("It's 日本語\nin two lines", "queued", True)
    assert (unsure.stage, unsure.conversation, unsure.mark) == ("unknown", "c1", 4096)
    assert letters.find(SESSION, "done").stage == "delivered"


def test_a_recorded_state_keeps_what_the_user_chose(recorded):
    notes, push = Notes(recorded), Store(recorded)
    assert (notes.names, notes.profile_of("c1")) == ({"c1": "Cart total"}, "work")
    assert Addresses(recorded).all() == [("desk", "dev@desk.example", "farpane")]
    assert recorded.execute("SELECT path FROM pins").fetchall() == [("/home/dev/shop",)]
    assert recorded.execute("SELECT path FROM homes").fetchall() == [(b"/home/dev/.claude-work",)]
    (recipient,) = push.subscribed().values()
    assert (recipient.subscription.endpoint, recipient.turns) == ("https://push.example/1", False)
    assert recipient.told == {SESSION: push.courses[SESSION].occasion.at}
    assert (push.keys().public, push.muted) == ("dummy-public", {SESSION})


@pytest.mark.parametrize("ending", ["closed", "crashed"])
def test_a_newer_state_is_refused_and_its_folder_left_as_it_was(tmp_path, ending):
    def contents():  # -shm is only an index of -wal, which every reader rebuilds
        files = [path for path in folder.iterdir() if not path.name.endswith("-shm")]
        kept = {
            path.name: (path.read_bytes(), path.stat().st_mtime_ns, path.stat().st_mode) for path in files
        }
        return kept, folder.stat().st_mode

    folder = tmp_path / ending
    with closing(open_state(tmp_path / "closed")) as newer:
        newer.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
        shutil.copytree(tmp_path / "closed", tmp_path / "crashed")
    folder.chmod(0o750)
    before = contents()
    with pytest.raises(Refusal, match="written by a newer Farpane"):
        open_state(folder)
    assert contents() == before
