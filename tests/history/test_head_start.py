import os

import pytest

from farpane.agents.registry import AGENTS
from farpane.history import catalog, head_start
from farpane.history.catalog import Catalog
from tests.history.kit import home_of, titled, user, write

# The test runner has threads. The server has none when it forks.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def started(home):
    return head_start.head_start([AGENTS["claude"]], {"CLAUDE_CONFIG_DIR": str(home)})


def titles(read_ahead, home):
    entries = Catalog(read_ahead).sweep([home_of("claude", home)])
    return {id: entry.outline.title() for id, entry in entries.items()}


def test_the_first_sweep_reads_only_what_has_changed_since_the_head_start(tmp_path, monkeypatch):
    for name in ("same", "changed"):
        write(tmp_path, name, user(name))
    gone = write(tmp_path, "gone", user("gone"))
    ahead = started(tmp_path)()
    gone.unlink()
    write(tmp_path, "changed", user("changed"), titled("Renamed"))
    write(tmp_path, "new", user("new"), folder="-other")
    read, read_outline = [], catalog.read_outline
    monkeypatch.setattr(catalog, "read_outline", lambda *args: read.append(args[1]) or read_outline(*args))

    assert titles(lambda: ahead, tmp_path) == {"same": "same", "changed": "Renamed", "new": "new"}
    assert sorted(read) == ["changed", "new"]


@pytest.mark.parametrize("failure", [lambda _: 1 / 0, lambda _: os.kill(os.getpid(), 9)])
def test_a_head_start_that_fails_loses_nothing(tmp_path, monkeypatch, failure):
    write(tmp_path, "one", user("One"))
    monkeypatch.setattr(head_start, "read_outlines", failure)
    assert titles(started(tmp_path), tmp_path) == {"one": "One"}
