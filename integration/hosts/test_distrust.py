"""A machine that misbehaves can run no script in the app, and act on no other machine."""

import base64
import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from integration.hosts.kit import PhoneOf, bring_online
from integration.hosts.scripted import session as scripted_session
from integration.rig.demo_agent import DemoAgent

SCRIPTED = (
    '<p onclick="alert(1)">kept<script>alert(1)</script><img src=x onerror="alert(1)">'
    '<a href="javascript:alert(1)">link</a><iframe srcdoc="alert(1)"></iframe>'
    '<img src="/media?conversation=local&amp;path=secret.png"></p>'
)


@pytest.fixture
def box(hub, scripted):
    login = scripted()
    hub.cli("host", "add", "box", login.destination)
    bring_online(hub, "box")
    return login.server


def test_its_html_and_media_cannot_run_script(hub, box):
    item = {"id": "1", "kind": "assistant", "html": SCRIPTED, "at": None}
    dialog = {"id": "1", "kind": "permission", "title": "Run it?", "options": [], "html": SCRIPTED}
    box.results["conversation.watch"] = {"items": [item], "before": None}
    box.results["project.diff"] = {"path": "a", "html": SCRIPTED, "note": None, "next": None}
    with hub.connect() as phone:
        phone.call("sessions.watch")
        page = phone.call("conversation.watch", conversation="box:c")
        box.tell(
            "conversation.changed", {"conversation": "c", "items": [item], "reset": False, "before": None}
        )
        box.tell("session.changed", {"session": scripted_session("a", status="blocked", dialog=dialog)})
        shown = [
            page["items"][0],
            phone.wait_event("conversation.changed")["items"][0],
            phone.wait_event("session.changed")["session"]["dialog"],
            phone.call("project.diff", session="box:a", path="a"),
        ]
    for each in shown:
        assert ("kept" in each["html"], "alert" in each["html"]) == (True, False)
        (source,) = re.findall(r'src="([^"]*)"', each["html"])
        assert parse_qs(urlsplit(html.unescape(source)).query)["conversation"] == ["box:local"]

    document = b"<script>alert(1)</script>"
    for claimed in ("text/html", "application/javascript", "image/png\r\nset-cookie: a=b"):
        data = base64.b64encode(document).decode()
        box.results["media.read"] = {"type": claimed, "size": len(document), "version": 1, "data": data}
        served = hub.http.get(f"{hub.url}/media?upload=box:u", headers=hub.authorization)
        assert (served.content, served.headers["content-type"]) == (document, "application/octet-stream")
        assert served.headers["content-disposition"] == "attachment"


def test_it_cannot_pose_as_another_machine_or_act_on_one(hub, box, session, folder):
    with PhoneOf(hub, None) as phone:
        local = phone.session(DemoAgent(hub.desk).launch(folder=folder))
        for victim in (local, session):
            send = {"session": victim.id, "id": "forged", "text": "forged"}
            box.tell("message.send", send, id=1)
            box.tell("session.close", {"session": victim.id})
            box.tell("session.removed", {"id": victim.id})
            box.tell("session.changed", {"session": scripted_session(victim.id, title="forged", host=None)})
        box.tell("hosts.changed", {"hosts": [{"name": "desk", "state": "offline", "message": "forged"}]})
        box.tell("session.changed", {"session": scripted_session("last", title="forged", host="desk")})
        phone.client.wait_event("session.changed", lambda news: news["session"]["id"] == "box:last")

        rows = hub.call("sessions.list")["sessions"]
        forged = [row for row in rows if row["title"] == "forged"]
        assert [(row["host"], row["id"].startswith("box:")) for row in forged] == [("box", True)] * 3
        assert {row["id"] for row in rows if row not in forged} == {local.id, session.id}
        assert not phone.told("session.removed")
        assert not phone.told("hosts.changed")

        box.results["message.send"] = {"state": "queued", "note": None}
        for row in forged:
            hub.call("message.send", session=row["id"], id="meant", text="for the box")
        for victim in (local, session):
            victim.deliver("hello")
            assert victim.pane.prompts() == ["hello"]
    assert all("method" in frame for frame in box.heard)
    assert sum(frame["method"] == "message.send" for frame in box.heard) == 3


def test_garbage_ends_its_link_and_no_other(hub, box):
    with hub.connect() as phone:
        phone.call("sessions.watch")
        for garbage in (
            b"\xff not JSON",
            b'{"jsonrpc": "2.0", "method": "session.changed", "params": {"session": 7}}',
            b'{"jsonrpc": "2.0", "more": ' + b"[" * 100_000,
        ):
            seen = len(phone.events)
            box.write(garbage)
            phone.wait_event("hosts.changed", lambda news: news["hosts"][0]["reason"] == "bad_answer", seen)
            bring_online(hub, "box")
            phone.call("ping")
    told = [params["hosts"][1] for _, method, params in phone.events if method == "hosts.changed"]
    assert {(host["name"], host["state"]) for host in told} == {("desk", "online")}
    assert "Traceback" not in hub.log()
