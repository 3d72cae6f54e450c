"""Images reach each agent as images, and other files by their paths."""

import base64
import json
import threading

import pytest

from integration.rig.remote import Remote
from integration.rig.scripted_api import gate
from integration.rig.server import Refused, Server

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEklEQVR4nGP4z8CAFWEXHbQSACj/P8Fu7N9hAAAAAElFTkSuQmCC"
)


@pytest.fixture
def phone(desk):
    with (
        Server(desk, env={"FARPANE_HOME": desk.root / "Application Support"}) as server,
        Remote(server) as phone,
    ):
        yield phone


def upload(session, name, data):
    begun = session.call("upload.begin", name=name)["id"]
    session.remote.call("upload.append", id=begun, offset=0, data=base64.b64encode(data).decode())
    session.remote.call("upload.finish", id=begun)
    return begun


@pytest.mark.parametrize(
    ("name", "block"), [("claude", '"type": "image"'), ("codex", '"type": "input_image"')]
)
def test_attachments_arrive(request, phone, name, block):
    agent = request.getfixturevalue(name)
    session = phone.session(agent.launch())
    files = [upload(session, *each) for each in (("a.png", PNG), ("my notes.txt", b"hello"), ("b", PNG))]
    session.wait_message(session.send("look at these", attachments=files), "delivered")
    session.wait_message(session.send("", attachments=files[:1]), "delivered")
    session.wait_status("idle")
    records = (session.pane if name == "claude" else agent).records()
    said = json.dumps(
        [
            each.get("message") or each.get("payload")
            for each in records
            if each["type"] in ("user", "response_item")
        ]
    )
    assert said.count(block) == 3
    assert "my_notes.txt" in said
    assert (session.html().count("<img"), session.html().count("/uploads/")) == (3, 0)
    phone.call("uploads.delete", ids=files)
    assert (session.html().count("<img"), session.html().count("(deleted)")) == (0, 4)


def test_a_message_whose_attachment_is_deleted_fails_and_keeps_its_text(codex, phone):
    codex.api.script("slow", [gate(go := threading.Event())])
    session = phone.session(codex.launch())
    session.deliver("slow")
    session.wait_status("working")
    image = upload(session, "a.png", PNG)
    message = session.send("look", attachments=[image])
    phone.call("uploads.delete", ids=[image])
    go.set()
    assert session.wait_message(message, "failed", note="deleted")["text"] == "look"
    with pytest.raises(Refused, match="unknown_upload"):
        session.send("again", attachments=[image])
