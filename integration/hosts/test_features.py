"""What works on a local session works on another machine's, through a real sshd."""

import base64
import html
import json
import re
import shlex
import socket
from concurrent.futures import ThreadPoolExecutor

from integration.hosts.kit import PhoneOf, refused
from integration.rig.claude import prompts_in
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Pane
from integration.rig.messages_api import text, tool
from integration.rig.project import ProjectOnDisk, png
from integration.rig.waiting import wait
from integration.starting.kit import listed
from tests.conversations.kit import jsonl, user

VIDEO = b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 6000  # several chunks


def http(server, method, address, headers=None, **options):
    return server.http.request(
        method, server.url + address, headers=server.authorization | (headers or {}), **options
    )


def test_the_real_agent_is_started_answered_closed_and_resumed(joined, far_claude, phone):
    desk = far_claude.desk
    far_claude.trust(cwd := desk.folder("orchard"))
    far_claude.api.script("plant it", [tool("Bash", command="touch tree")], [text("Planted.")])
    assert [each["name"] for each in phone.call("start.options", host="desk")["profiles"]] == ["work"]
    assert phone.call("start.options")["profiles"] == []
    found = phone.call("folders.list", host="desk", path="~", prefix="orch")["folders"]
    assert [each["path"] for each in found] == [str(cwd)]
    phone.call("project.pin", host="desk", path=str(cwd), pinned=True)
    assert [each["path"] for each in joined.there.call("start.options")["pinned"]] == [str(cwd)]

    def opened(method, **params):
        started = phone.call(method, profile="work", **params)["session"]
        assert started["host"] == "desk"
        return phone.session(Pane(desk, started["pane"], None))

    session = opened("session.start", host="desk", cwd=str(cwd), agent="claude", message="plant it")
    session.answer(session.answerable(), "Yes")
    session.wait(lambda now: now["status"] == "idle" and "Planted." in session.html(), "to finish")
    assert (cwd / "tree").exists()
    conversation = session.now()["conversation"]
    session.call("session.close")
    wait(lambda: not session.now(), "the session to go")
    wait(lambda: [row["session"] for row in listed(phone, conversation=conversation)] == [None])

    resumed = opened("conversation.resume", conversation=conversation)
    resumed.deliver("water it")
    resumed.wait(lambda now: now["conversation"] == conversation, "to have its conversation")
    (transcript,) = far_claude.config_dir.glob("projects/*orchard/*.jsonl")
    assert prompts_in(transcript) == ["plant it", "water it"]


def test_one_list_has_both_machines_and_each_call_reaches_its_own(joined, hub, phone, session, folder):
    with PhoneOf(hub, None) as beside:
        local = beside.session(DemoAgent(hub.desk).launch(folder=folder))
        session.deliver("run the tests")
        dialog = session.answerable()
        local.deliver("hello")
    rows = hub.call("sessions.list")["sessions"]
    assert [(row["id"], row["host"]) for row in rows] == [(session.id, "desk"), (local.id, None)]
    (own,) = joined.there.call("sessions.list")["sessions"]
    assert (rows[0]["id"], dialog["id"]) == (f"desk:{own['id']}", own["dialog"]["id"])
    attach = shlex.split(rows[0]["attach"])
    assert attach[:2] + attach[-2:] == ["ssh", "-t", joined.login.destination, own["attach"]]

    with refused("dialog_changed"):
        session.call("dialog.answer", dialog="another", option="1")
    session.answer(dialog, "Yes")
    session.pane.wait_text("32 tests")
    assert (session.pane.prompts(), local.pane.prompts()) == (["run the tests"], ["hello"])
    with refused("unknown_session"):
        phone.call("session.stop", session=own["id"])
    with refused("unknown_host"):
        phone.call("start.options", host="attic")


def test_both_machines_audit_the_device_that_acted(joined, hub, session, folder):
    session.call("session.rename", name="Cart")

    def entries(server):
        trail = server.call("audit.list")["entries"]
        return [
            (each["device"], each["action"], each["session"]) for each in trail if each["subject"] == folder
        ]

    assert wait(lambda: entries(hub)) == [("rig", "session.rename", session.id)]
    assert wait(lambda: entries(joined.there)) == [
        (f"rig via {socket.gethostname()}", "session.rename", session.id.removeprefix("desk:"))
    ]


def test_the_screen_is_watched_and_typed_on(phone, session):
    assert session.call("screen.watch")["session"] == session.id
    session.call("screen.type", text="go slowly")
    assert (
        phone.client.wait_event("screen.changed", lambda view: "slowly" in str(view))["session"] == session.id
    )
    session.call("activity.watch")
    session.call("screen.press", key="enter")
    phone.client.wait_event("activity.changed", lambda now: now["session"] == session.id and now["line"])
    session.wait_status("working")
    session.call("session.stop")
    session.wait_status("idle")


def test_a_conversation_is_followed_until_the_last_client_leaves(hub, phone, session):
    conversation = session.now()["conversation"]

    def says(words):
        return lambda change: change["conversation"] == conversation and words in str(change["items"])

    with hub.connect() as other, hub.connect() as fleeting:
        for client in (phone.client, other, fleeting):
            client.call("conversation.watch", conversation=conversation)
        session.deliver("first words")
        for client in (phone.client, other, fleeting):
            client.wait_event("conversation.changed", says("first words"))
        fleeting.close()
        other.call("conversation.unwatch", conversation=conversation)
        session.deliver("second words")
        phone.client.wait_event("conversation.changed", says("second words"))
        other.call("ping")
        assert "second words" not in str(other.events)


def test_history_and_search_span_the_machines(joined, hub):
    for server, name, words in [(joined.there, "far", "a quince"), (hub, "near", "one more quince")]:
        project = ProjectOnDisk(server.desk, name)
        with project.transcript.open("ab") as file:
            file.write(jsonl(user(words, cwd=str(project.root))))

    def found():
        return {row["id"]: row for row in listed(hub, query="quince") if row["hit"]}

    wait(lambda: found().keys() == {"desk:far", "near"}, "both to be found", explain=found)
    far = found()["desk:far"]
    assert (far["host"], found()["near"]["host"]) == ("desk", None)
    assert "<mark>quince</mark>" in far["hit"]["html"]
    page = hub.call("conversation.page", conversation="desk:far", around=far["hit"]["around"])
    assert "a quince" in next(item["html"] for item in page["items"] if item["id"] == page["focus"])

    everything = hub.call("conversations.list", query="quince")
    times = [row["at"] for row in everything["conversations"]]
    assert (times, everything["total"], everything["unreached"]) == (sorted(times)[::-1], 2, [])
    assert [row["at"] for row in listed(hub, query="quince", limit=1)] == times[:1]


def test_an_upload_is_kept_there_and_attached_to_a_message(joined, hub, session):
    named = {"session": session.id, "name": "a b.txt"}
    kept = http(hub, "POST", "/uploads", params=named, content=b"notes").json()
    (file,) = (joined.there.home / "uploads" / kept["id"].removeprefix("desk:")).glob("*.txt")
    assert (file.read_bytes(), list(hub.home.glob("uploads/*/*.txt"))) == (b"notes", [])

    message = session.wait_message(session.send("look", attachments=[kept["id"]]), "delivered")
    assert (message["attachments"], str(file) in str(session.pane.prompts())) == ([kept["id"]], True)
    chip = wait(lambda: re.search(r'href="([^"]+)"', session.html()), explain=session.html)
    assert http(hub, "GET", html.unescape(chip[1])).content == b"notes"

    (project,) = (each for each in hub.call("uploads.list")["projects"] if kept in each["uploads"])
    assert project["host"] == "desk"
    with refused("mixed_hosts"):
        session.send("look", attachments=[kept["id"].removeprefix("desk:")])
    hub.call("uploads.delete", ids=[kept["id"]])
    assert (http(hub, "GET", kept["url"]).status_code, file.exists()) == (404, False)


def test_large_files_cross_in_chunks_and_ranges(joined, hub, folder):
    project = {"conversation": f"desk:{ProjectOnDisk(joined.there.desk, folder).id}"}
    by_http = http(hub, "POST", "/uploads", params=project | {"name": "a.mp4"}, content=VIDEO).json()
    id = hub.call("upload.begin", name="b.mp4", **project)["id"]
    for offset in range(0, len(VIDEO), 700_000):
        data = base64.b64encode(VIDEO[offset : offset + 700_000]).decode()
        hub.call("upload.append", id=id, offset=offset, data=data)
    for kept in (by_http, hub.call("upload.finish", id=id)):
        whole = http(hub, "GET", kept["url"])
        assert whole.content == VIDEO
    part = http(hub, "GET", kept["url"], {"range": "bytes=500000-1200000"})
    assert (part.status_code, part.content) == (206, VIDEO[500_000:1_200_001])
    assert http(hub, "GET", kept["url"], {"range": f"bytes={len(VIDEO)}-"}).status_code == 416
    assert http(hub, "GET", kept["url"], {"if-none-match": whole.headers["etag"]}).status_code == 304
    with ThreadPoolExecutor(24) as gallery:
        assert set(gallery.map(lambda _: http(hub, "GET", kept["url"]).content, range(24))) == {VIDEO}


def test_diffs_and_project_images_are_those_of_the_other_machine(joined, hub, folder):
    project = ProjectOnDisk(joined.there.desk, folder)
    project.commit({"cart.py": "total = 1\n", "logo.png": png()})
    project.write("cart.py", "total = 2 < 3\n")
    named = {"conversation": f"desk:{project.id}"}
    changes = hub.call("project.changes", **named)
    assert changes == joined.there.call("project.changes", conversation=project.id)
    assert [file["path"] for file in changes["files"]] == ["cart.py"]
    diff = hub.call("project.diff", path="cart.py", **named)["html"]
    assert diff == joined.there.call("project.diff", conversation=project.id, path="cart.py")["html"]
    source = re.search(r'src="([^"]+)"', hub.call("project.file", path="logo.png", **named)["html"])[1]
    assert http(hub, "GET", html.unescape(source)).content == png()


def test_the_commands_drive_a_turn_there(hub, session, folder):
    assert hub.cli("ls").stdout.splitlines()[1].split()[:2] == [session.id, "idle"]
    hub.cli("send", f"desk:{folder}", "run the tests", "--wait")
    dialog = session.answerable()
    assert json.loads(hub.cli("ls", "--json").stdout)["sessions"][0]["dialog"]["id"] == dialog["id"]
    assert hub.cli("answer", session.id, "yes", "--dialog", dialog["id"]).stdout == "Answered: Yes\n"
    assert hub.cli("wait", session.id).stdout == "idle\n"
    assert re.match(r"> run the tests\n.*\* Bash ", hub.cli("tail", f"desk:{session.pane.id}").stdout, re.S)
