import fcntl
import os
import random
import sys
from types import SimpleNamespace

import pytest

from farpane.agents.codex.transcript import thread_of
from farpane.agents.history import Labels
from farpane.history import sentry
from farpane.history.catalog import Catalog
from farpane.history.outline import WINDOW
from tests.history.kit import (
    CORPUS,
    bulk,
    home_of,
    lines,
    named,
    recap,
    reply,
    rewound_thread,
    titled,
    user,
    write,
)

CLEAR = user("<command-name>/clear</command-name>")
LONG = bulk(3 * WINDOW)


def swept(path, agent="claude"):
    return Catalog().sweep([home_of(agent, path)])


@pytest.mark.parametrize(
    ("records", "title"),
    [
        ([user("Fix\r\n the \x1b[1mtotal"), user("Later")], "Fix the total"),
        ([user("Hi"), titled("Old"), titled("New")], "New"),
        ([user("Hi"), recap("Old"), recap("New (turn off recaps in /config)"), titled("AI")], "New"),
        ([user("Hi"), named("Mine"), recap("Recap"), titled("AI")], "Mine"),
        ([user("Hi"), named("Mine"), titled("AI"), named("")], "AI"),
        ([user("Hi"), named("Early"), LONG, titled("Late")], "Early"),
        ([LONG, user("After the bulk"), LONG], "After the bulk"),
        ([user("Hi"), reply(lines(named("Quoted")).decode())], "Hi"),
        ([CLEAR, user("The real one")], "The real one"),
        ([user("<command-name>/review</command-name>"), reply("Fine.")], "/review"),
        ([user("x" * 500)], "x" * 120 + "…"),
        ([{"type": "a-format-of-the-future"}], "Untitled conversation"),
    ],
)
def test_a_title_is_the_name_then_the_recap_then_the_models_then_the_first_message(tmp_path, records, title):
    write(tmp_path, "a", *records)
    assert swept(tmp_path)["a"].outline.title() == title


def test_the_index_supplies_only_labels_that_lie_between_the_ends(tmp_path):
    write(tmp_path, "long", user("Hi"), LONG, named("Middle"), LONG)
    write(tmp_path, "short", user("Hi"))
    titles = {id: entry.outline.title(None, Labels("Middle")) for id, entry in swept(tmp_path).items()}
    assert titles == {"long": "Middle", "short": "Hi"}


def test_what_is_no_conversation_is_left_out(tmp_path):
    folder = write(tmp_path, "empty").parent
    write(tmp_path, "cleared", CLEAR, {"type": "mode"})
    write(tmp_path, "aside", user("Look", isSidechain=True))
    write(tmp_path, "agent-1", user("Look"))
    write(tmp_path, "--help", user("Hi"))
    (folder / "folder.jsonl").mkdir()
    (folder / "dangling.jsonl").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.jsonl")
    assert swept(tmp_path) == {}


def test_a_file_with_a_bom_and_crlf_reads_like_a_clean_one(tmp_path):
    path = write(tmp_path, "a", user("Hi"), named("Mine"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    outline = swept(tmp_path)["a"].outline
    assert (outline.opening, outline.title(), outline.cwd) == ("Hi", "Mine", "/srv/shop")


def test_the_folder_follows_a_move_but_not_the_agents_shell(tmp_path):
    records = user("Hi"), user("More", cwd="/srv/shop/src"), user("Last", cwd="/srv/a b")
    write(tmp_path, "stayed", *records)
    write(tmp_path, "moved", *records, folder="-srv-a-b")
    assert {id: entry.outline.cwd for id, entry in swept(tmp_path).items()} == {
        "stayed": "/srv/shop",
        "moved": "/srv/a b",
    }


def test_each_sweep_sees_what_has_changed_newest_first(tmp_path):
    catalog, homes = Catalog(), [home_of("claude", tmp_path)]
    assert catalog.sweep(homes) == {}
    old, new = write(tmp_path, "old", user("One")), write(tmp_path, "new", user("Two"), folder="-other")
    for age, path in enumerate([old, new, old.parent, new.parent]):
        os.utime(path, (age, age))
    first = catalog.sweep(homes)
    assert list(first) == ["new", "old"]
    assert catalog.sweep(homes) is first
    write(tmp_path, "old", user("One"), titled("Revived"))
    assert [entry.outline.title() for entry in catalog.sweep(homes).values()] == ["Revived", "Two"]
    new.unlink()
    assert list(catalog.sweep(homes)) == ["old"]


@pytest.mark.parametrize("seed", range(5))
def test_a_kept_catalog_agrees_with_a_new_one_after_any_change(tmp_path, seed):
    chance, catalog, homes = random.Random(seed), Catalog(), [home_of("claude", tmp_path)]
    for step in range(80):
        folder, name = chance.choice(["-a", "-b", "-c"]), chance.choice("wxyz")
        path = tmp_path / "projects" / folder / f"{folder[1]}{name}.jsonl"
        action = chance.choice(["append", "remove", "replace", "nothing"]) if path.exists() else "create"
        if action == "append":
            with path.open("ab") as file:
                file.write(lines(named(f"Name {step}")))
        elif action == "remove":
            path.unlink()
        elif action == "replace":
            path.parent.rename(tmp_path / f"old{step}")
        if action in ("create", "replace"):
            write(tmp_path, path.stem, user("x" * (step + 1)), folder=folder)
        kept, new = catalog.sweep(homes), swept(tmp_path)
        assert {id: each.outline for id, each in kept.items()} == {
            id: each.outline for id, each in new.items()
        }


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_write_under_another_name_shows_at_once(tmp_path, link):
    catalog, homes = Catalog(), [home_of("claude", tmp_path)]
    path = write(tmp_path, "a", user("Hi"))
    link(target := path.rename(tmp_path / "elsewhere"), path)
    assert catalog.sweep(homes)["a"].outline.title() == "Hi"
    target.write_bytes(lines(user("Changed")))
    assert catalog.sweep(homes)["a"].outline.title() == "Changed"


@pytest.mark.skipif(sys.platform != "linux", reason="only inotify vouches for a folder")
@pytest.mark.parametrize("is_own_disk", [True, False])
def test_only_a_folder_on_this_machines_own_disk_is_trusted_for_long(tmp_path, monkeypatch, is_own_disk):
    disks = [SimpleNamespace(mountpoint=tmp_path)] * is_own_disk
    monkeypatch.setattr(sentry.psutil, "disk_partitions", lambda: disks)
    monkeypatch.setattr(sentry, "TRUSTED", -1)
    guard, folders = sentry.Sentry(), {str(tmp_path)}
    assert guard.untouched(folders) == set()
    assert guard.untouched(folders) == (folders if is_own_disk else set())


def test_recorded_transcripts_have_their_titles(tmp_path):
    (tmp_path / "projects").mkdir()
    (tmp_path / "projects/shop").symlink_to(CORPUS / "claude/transcripts")
    entries = swept(tmp_path)
    assert entries["renamed"].outline.title() == "my-shop"
    assert (
        entries["away_summary"].outline.title() == "We were fixing the checkout total. Next: run the tests."
    )
    assert entries["basic_tools"].outline.cwd == "/srv/demo/shop"


def test_a_rewound_thread_is_one_conversation_that_begins_in_its_first_file(tmp_path):
    *_, last = rewound_thread(tmp_path)
    ((id, entry),) = swept(tmp_path, "codex").items()
    assert (id, entry.outline.title(), entry.outline.cwd) == (thread_of(last), "first kept", "/srv/demo/api")


def test_a_codex_subagent_is_left_out(tmp_path):
    first = next(rewound_thread(tmp_path))
    header = {"id": thread_of(first), "cwd": "/srv", "source": {"subagent": "review"}}
    rest = first.read_bytes().partition(b"\n")[2]
    first.write_bytes(lines({"type": "session_meta", "payload": header}) + rest)
    assert swept(tmp_path, "codex") == {}


def test_a_thread_is_live_only_while_its_lock_is_held(tmp_path):
    history, lock = home_of("codex", tmp_path).history, tmp_path / "thread-writer-locks/a.lock"
    lock.parent.mkdir()
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert history.live(tmp_path) == {"a"}
    assert history.live(tmp_path) == set()
