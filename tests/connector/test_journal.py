import errno

import pytest

from farpane.connector.tools import journal
from farpane.connector.tools.journal import KEPT, Change, Journal


@pytest.mark.parametrize(("limit", "value"), [("MAX_CHANGES", 2), ("MAX_SIZE", 25)])
def test_the_oldest_changes_make_room(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(journal, limit, value)
    changes = Journal(tmp_path)
    for name in "abcd":
        with changes.recording(Change("edit", name, size=10)) as backup:
            backup.write(KEPT, bytes(10))
    assert [change.path for change, _ in changes.changes()] == ["d", "c"]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_change_that_fails_is_not_there_to_undo(tmp_path):
    changes = Journal(tmp_path)
    with pytest.raises(OSError, match="full"), changes.recording(Change("edit", "a")) as backup:
        backup.write(KEPT, b"old")
        raise OSError(errno.ENOSPC, "full")
    assert not list(changes.changes())
