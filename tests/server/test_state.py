import sqlite3
import stat
from contextlib import closing

import pytest

from farpane import state as state_module
from farpane.refusal import Refusal
from farpane.state import MIGRATIONS, explained, open_state


def reason_for_refusing(folder):
    with pytest.raises(Refusal) as refused:
        open_state(folder)
    return refused.value.reason


def test_only_the_owner_can_read_it(tmp_path):
    tmp_path.chmod(0o755)
    with closing(open_state(tmp_path)):
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    assert modes == dict.fromkeys(["state.db", "state.db-wal", "state.db-shm"], 0o600)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_an_upgrade_keeps_the_rows(tmp_path, state, monkeypatch):
    state.execute("INSERT INTO pairing_codes VALUES ('a', 1)")
    monkeypatch.setattr(state_module, "MIGRATIONS", (*MIGRATIONS, ("ALTER TABLE pairing_codes ADD note",)))
    with closing(open_state(tmp_path)) as upgraded:
        assert upgraded.execute("SELECT * FROM pairing_codes").fetchall() == [("a", 1, None)]


def test_a_failed_upgrade_changes_nothing(tmp_path, state, monkeypatch):
    monkeypatch.setattr(state_module, "MIGRATIONS", (*MIGRATIONS, ("DROP TABLE devices", "nonsense")))
    with pytest.raises(sqlite3.OperationalError):
        open_state(tmp_path)
    assert state.execute("SELECT * FROM devices").fetchall() == []
    assert state.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


def test_a_newer_file_is_refused_untouched(tmp_path):
    path = tmp_path / "state.db"
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    assert reason_for_refusing(tmp_path) == "state_too_new"
    assert path.read_bytes() == before


def test_a_corrupt_file_is_refused_untouched(tmp_path):
    (tmp_path / "state.db").write_text("not a database " * 100)
    assert reason_for_refusing(tmp_path) == "state_corrupt"
    assert (tmp_path / "state.db").read_text() == "not a database " * 100


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "home").touch()
    assert reason_for_refusing(tmp_path / "home") == "state_unavailable"


def test_a_full_disk_is_named(state):
    state.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Refusal, match="disk is full"), explained():
        state.execute("INSERT INTO pairing_codes VALUES (zeroblob(100000), 1)")
