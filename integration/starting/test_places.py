"""Browsing, pinning and recent folders."""

import os

from farpane.starting.places import MOST_SUBFOLDERS
from integration.starting.kit import refusal, repository
from tests.history.kit import user, write


def names(folders):
    return [folder["name"] for folder in folders]


def test_browsing_stays_within_the_roots(desk, server):
    code = repository(desk, "code/Shop").parent
    for name in ["api", ".hidden", os.fsdecode(b"not-utf8-\xff")]:
        (code / name).mkdir()
    (code / "notes.txt").touch()
    for name, target in {"out": desk.root, "in": code / "api", "loop": "loop", "dangling": "gone"}.items():
        (code / name).symlink_to(target)
    listing = server.call("folders.list", path="~/code")
    assert [(each["name"], each["repository"]) for each in listing["folders"]] == [
        ("api", False),
        ("in", False),
        ("Shop", True),
    ]
    assert (listing["parent"], server.call("folders.list", path="~")["parent"]) == (str(desk.home), None)
    assert names(server.call("folders.list", path="~/code", prefix=".H")["folders"]) == [".hidden"]
    for path, reason in [
        ("~/code/out", "outside_roots"),
        ("~/..", "outside_roots"),
        ("~/gone", "bad_folder"),
    ]:
        assert refusal(server, "folders.list", path=path) == reason
        assert refusal(server, "project.pin", path=path, pinned=True) == reason

    for n in range(MOST_SUBFOLDERS + 1):
        desk.folder(f"many/{n}")
    many = server.call("folders.list", path="~/many")
    assert (len(many["folders"]), many["truncated"]) == (MOST_SUBFOLDERS, True)


def test_pins_outlast_a_restart_and_recent_folders_are_those_that_can_be_used(desk, server):
    for age, folder in enumerate([desk.folder("old"), desk.folder("new"), desk.root, desk.home / "gone"]):
        os.utime(write(desk.home / ".claude", f"c{age}", user("Hi", cwd=str(folder))), (age, age))
    assert names(server.call("start.options")["recent"]) == ["new", "old"]
    server.call("project.pin", path="~/old", pinned=True)
    server.stop()
    options = server.start().call("start.options")
    assert (names(options["pinned"]), names(options["recent"])) == (["old"], ["new"])
    server.call("project.pin", path="~/old", pinned=False)
    assert server.call("start.options")["pinned"] == []
