"""What the workload cannot be relied on to hit, or does not look at."""

import pytest

from integration.faults.faults import HOUR
from integration.faults.servers import LimitedServer, SteppedServer
from integration.rig.push_service import PushService
from integration.rig.remote import Remote
from integration.rig.server import Refused


def test_a_dialog_is_pushed_after_the_clock_is_put_back(desk, demo_agent):
    pane = demo_agent.launch()
    (desk.root / "farpane").mkdir()
    (desk.root / "farpane/config.toml").write_text("push_hold = 0")
    with PushService(desk) as service, SteppedServer(desk, service.env) as server:
        server.step(HOUR)
        inbox = service.subscribe(server.call)
        server.step(0)
        with Remote(server) as phone:
            phone.session(pane).deliver("run the tests")
        assert inbox.wait(1).title == "shop needs you"


def test_a_record_is_found_where_a_truncated_transcript_was_already_read(demo_agent, server):
    pane = demo_agent.launch()
    with Remote(server) as phone:
        session = phone.session(pane)
        session.deliver("hello " * 100)
        pane.wait_text("Worked for")
        session.wait_status("idle")
        transcript = pane.wait(pane.transcript, "its transcript")
        transcript.write_text('{"type": "progress"}\n')
        session.deliver("hello " * 200)


def test_a_full_disk_is_named_and_costs_no_upload(desk, demo_agent):
    pane = demo_agent.launch()
    with LimitedServer(desk) as server, Remote(server) as phone:
        session = phone.session(pane)
        session.deliver("run the tests")
        dialog, waiting = session.answerable(), session.send("hello")
        session.wait_message(waiting, "queued", note="dialog")
        upload = session.call("upload.begin", name="notes.txt")["id"]
        phone.call("upload.append", id=upload, offset=0, data="aGk=")
        with server.full():
            with pytest.raises(Refused, match="File too large"):
                phone.call("upload.finish", id=upload)
            with pytest.raises(Refused, match="File too large"):
                phone.call("session.start", cwd=str(pane.cwd), agent="claude")
            session.answer(dialog, "Yes")
            session.wait_message(waiting, "queued", note="the disk is full")
        session.wait_message(waiting, "delivered")
        assert phone.call("upload.finish", id=upload)["size"] == 2
