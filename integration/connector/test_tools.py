import os
import shutil
import subprocess

import pytest

from integration.rig.chat import Chat, offer
from integration.rig.desk import Desk
from integration.rig.remote import Remote


@pytest.fixture(scope="module")
def shared():
    with Desk() as desk:
        offer(desk, desk.folder("shop"))
        with Chat(desk) as chat:
            yield desk, chat


@pytest.fixture
def chat(shared):
    return shared[1]


@pytest.fixture
def shop(shared):
    shutil.rmtree(shared[0].folder("shop"))
    return shared[0].folder("shop")


def test_every_tool_says_whether_it_changes_anything(chat):
    tools = chat.portal.call(chat.client.list_tools).tools
    changing = {"write_file", "edit_file", "move_file", "delete_file", "undo", "run_command"}
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == changing
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == changing
    assert [tool.name for tool in tools if "project" not in tool.input_schema["properties"]] == [
        "list_projects"
    ]


def test_it_declares_that_it_has_widgets(chat):
    assert "io.modelcontextprotocol/ui" in chat.client.server_capabilities.extensions


def test_each_change_is_made_and_then_undone(chat, shop):
    assert (
        chat.call("write_file", path="src/a.json", content='{"n": 1}\n') == "Created src/a.json: +1 -0 lines."
    )
    chat.call("edit_file", path="src/a.json", old_text="1", new_text="null")
    assert chat.call("read_file", path=str(shop / "src/a.json")) == '1\t{"n": null}'
    assert chat.call("search_files", text="NULL", glob="**/*.json") == 'src/a.json:1: {"n": null}'
    assert chat.call("search_files", text="NULL", match_case=True) == "Nothing matches."
    chat.call("move_file", path="src", to="lib/core")
    assert chat.call("search_files", glob="a.*") == "lib/core/a.json"
    assert chat.call("list_files", path="lib/core") == "a.json (12 bytes)"
    chat.call("delete_file", path="lib")
    assert chat.call("list_files") == "The folder is empty."
    for _ in range(3):
        chat.call("undo")
    assert (shop / "src/a.json").read_text() == '{"n": 1}\n'
    chat.call("undo", path="src/a.json")
    assert not (shop / "src/a.json").exists()
    assert "no change to undo" in chat.refused("undo", path="src/a.json")


def test_a_file_keeps_its_line_endings_mark_and_mode(chat, shop):
    script = shop / "run.bat"
    script.write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    script.chmod(0o750)
    chat.call("edit_file", path="run.bat", old_text="one\ntwo", new_text="one\n2\nthree")
    assert script.read_bytes() == b"\xef\xbb\xbfone\r\n2\r\nthree\r\n"
    chat.call("write_file", path="run.bat", content="a\nb\n")
    assert script.read_bytes() == b"\xef\xbb\xbfa\r\nb\r\n"
    assert script.stat().st_mode & 0o777 == 0o750


def test_undo_and_move_never_overwrite(chat, shop):
    for name in "ab":
        chat.call("write_file", path=name, content="first")
    assert "already exists" in chat.refused("move_file", path="a", to="b")
    (shop / "b").write_text("from the desk")
    assert "changed since" in chat.refused("undo")
    chat.call("delete_file", path="a")
    (shop / "a").write_text("from the desk")
    assert "already exists" in chat.refused("undo")
    assert {file.read_text() for file in shop.iterdir()} == {"from the desk"}


def test_bad_input_names_its_cause_and_changes_nothing(chat, shop):
    files = {"twice": b"x\ny\nx\n", "binary": b"x\0", "huge": b"x" * 5_000_001, "latin": b"x\xe9"}
    for name, data in files.items():
        (shop / name).write_bytes(data)
    causes = {
        "twice": "lines 1 and 3",
        "binary": "binary",
        "huge": "5 MB",
        "latin": "UTF-8",
        "gone": "no gone",
    }
    for name, cause in causes.items():
        assert cause in chat.refused("edit_file", path=name, old_text="x", new_text="z")
    assert "not in the file" in chat.refused("edit_file", path="twice", old_text="q", new_text="z")
    assert "binary" in chat.refused("read_file", path="binary")
    assert "Not a directory" in chat.refused("write_file", path="twice/a", content="")
    assert "project itself" in chat.refused("delete_file", path=".")
    assert "null" in chat.refused("read_file", path="a\0")
    assert {file.name: file.read_bytes() for file in shop.iterdir()} == files


def test_a_long_file_is_read_in_pages(chat, shop):
    (shop / "long").write_text("".join(f"line {n}\n" for n in range(1, 3001)))
    assert chat.call("read_file", path="long").endswith("Continue with first_line=2001.]")
    assert chat.call("read_file", path="long", first_line=3000) == "3000\tline 3000"


def test_no_path_leads_out_of_the_project(chat, shop):
    outside = shop.parent / "outside"
    outside.mkdir()
    (outside / "secret").write_text("hidden")
    (shop / "door").symlink_to(outside)
    (shop / "link").symlink_to(outside / "secret")
    (shop / "own").write_text("own")
    for path in ("../outside/secret", str(outside / "secret"), "door/secret", "link"):
        assert "outside the project" in chat.refused("read_file", path=path)
        assert "outside the project" in chat.refused("write_file", path=path, content="x")
    assert "outside the project" in chat.refused("list_files", path="door")
    assert "outside the project" in chat.refused("move_file", path="own", to="door/own")
    assert "outside the project" in chat.refused("delete_file", path="door/secret")
    os.link(outside / "secret", shop / "twin")
    os.mkfifo(shop / "pipe")
    for path, cause in {"twin": "hard link", "pipe": "not a regular file"}.items():
        assert cause in chat.refused("read_file", path=path)
        assert cause in chat.refused("write_file", path=path, content="x")
    assert chat.call("search_files", text="hidden") == "Nothing matches."
    chat.call("delete_file", path="door")
    assert [file.read_text() for file in outside.iterdir()] == ["hidden"]


def test_sessions_are_read_only_in_their_project_and_every_call_is_audited(desk, server, demo_agent):
    pane = demo_agent.launch()
    for folder in (pane.cwd, desk.folder("blog")):
        offer(desk, folder)
    with Remote(server) as phone, Chat(desk) as chat:
        session = phone.session(pane)
        session.deliver("hello")
        reply = session.wait(lambda now: now["status"] == "idle" and now["last_line"])["last_line"]
        assert "blog, shop" in chat.refused("list_sessions")
        chat.call("select_project", project="SHOP")
        assert chat.call("list_projects").endswith("network off (selected)")
        assert chat.call("list_sessions").startswith(f"{session.id}: Claude Code, idle")
        assert reply.split()[0] in chat.call("read_replies", session=session.id)
        assert "No agent" in chat.call("list_sessions", project="blog")
        assert "no session" in chat.refused("read_replies", session=session.id, project="blog")
        chat.call("write_file", path="a", content="private words")
        chat.refused("write_file", path=["private words"])
        chat.refused("private words")
    trail = server.cli("audit").stdout
    assert all(word in trail for word in ("write_file", "list_projects", "no_session"))
    assert (trail.count("bad_arguments"), trail.count("unknown_tool")) == (1, 1)
    assert "private words" not in trail


def test_sessions_need_the_server(chat):
    assert "Farpane is not running" in chat.refused("list_sessions")


def test_an_edit_through_a_link_is_undone_by_the_same_name(chat, shop):
    (shop / "a.txt").write_text("one")
    (shop / "link").symlink_to("a.txt")
    chat.call("edit_file", path="link", old_text="one", new_text="two")
    assert chat.call("undo", path="link") == "Restored a.txt."


def test_a_folder_that_the_config_links_into_cannot_be_offered(desk):
    (config := desk.folder("dotfiles") / "farpane.toml").touch()
    (desk.folder("../farpane") / "config.toml").symlink_to(config)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        offer(desk, config.parent)
    assert b"config links to" in refused.value.stderr
