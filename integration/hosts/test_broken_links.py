"""The link fails at the worst moments. Nothing is lost, doubled or wrongly approved."""

import sys
import time

from integration.hosts.kit import PhoneOf, refused, wait_host
from integration.rig.demo_agent import DemoAgent
from integration.rig.server import TIMEOUT, Server, result_of
from integration.rig.waiting import wait

QUICK_PULSE = (
    "from farpane.machines import link; link.PING_SECONDS = 0.75; "
    "import runpy; runpy.run_module('farpane', run_name='__main__')"
)


def begin(session, method, **params):
    """Returns once the hub has passed the call on, since it takes a socket's calls up in order."""
    client = session.remote.client
    pending = client.begin(method, session=session.id, **params)
    client.call("ping")
    return pending


def lose(joined, pending):
    joined.cut()
    with refused("link_lost"):
        result_of(pending.result(TIMEOUT))


def approvals(session):
    return session.html().count("32 passed")


def test_a_send_that_never_arrived_is_delivered_by_sending_it_again(joined, session):
    message = {"id": "once", "text": "hello"}
    joined.link.stall(responses=False)
    lose(joined, begin(session, "message.send", **message))
    with refused("host_offline"):
        session.call("message.send", **message)
    joined.mend()
    assert session.pane.prompts() == []
    session.call("message.send", **message)
    session.wait_message("once", "delivered")
    assert session.pane.prompts() == ["hello"]


def test_a_send_whose_receipt_was_lost_is_not_doubled_by_sending_it_again(joined, session):
    message = {"id": "once", "text": "hello"}
    joined.link.stall(requests=False)
    pending = begin(session, "message.send", **message)
    session.pane.wait(session.pane.prompts, "the message")
    lose(joined, pending)
    joined.mend()
    wait(lambda: session.call("message.send", **message)["state"] == "delivered", "its receipt")
    session.deliver("goodbye")
    assert session.pane.prompts() == ["hello", "goodbye"]


def test_a_queued_message_is_delivered_while_the_link_is_down_and_reported_afterwards(joined, session):
    session.deliver("run the tests")
    session.answerable()
    queued = session.send("hello")
    session.wait_message(queued, "queued")
    joined.cut()
    session.pane.keys("1")
    session.pane.wait(lambda: queued not in str(joined.there.call("messages.watch")), "it to be delivered")
    joined.mend()
    session.wait_message(queued, "delivered")
    assert session.pane.prompts() == ["run the tests", "hello"]


def test_an_answer_that_never_arrived_is_not_replayed(joined, session):
    session.deliver("run the tests")
    dialog = session.answerable()
    joined.link.stall(responses=False)
    lose(joined, begin(session, "dialog.answer", dialog=dialog["id"], option="1"))
    session.wait_status("unknown")
    with refused("host_offline"):
        session.answer(dialog, "Yes")
    joined.mend()
    assert session.answerable()["id"] == dialog["id"]
    session.answer(dialog, "No")
    session.wait(lambda now: "declined" in session.html(), "to show the call as declined")
    assert approvals(session) == 0


def test_an_answer_whose_outcome_was_lost_cannot_approve_the_next_dialog(joined, session):
    session.deliver("run the tests")
    dialog = session.answerable()
    joined.link.stall(requests=False)
    pending = begin(session, "dialog.answer", dialog=dialog["id"], option="1")
    session.pane.wait_text("Worked for")
    lose(joined, pending)
    session.pane.send("run the tests")
    session.pane.wait_status("waiting")
    joined.mend()
    twin = session.dialog(lambda now: now["options"], after=dialog)
    assert (twin["title"], twin["options"]) == (dialog["title"], dialog["options"])
    with refused("dialog_changed"):
        session.answer(dialog, "Yes")
    assert ("Do you want to proceed?" in session.pane.screen(), approvals(session)) == (True, 1)


def test_watches_catch_up_and_go_on_after_a_cut(joined, phone, session):
    phone.call("conversation.watch", conversation=session.now()["conversation"])
    session.call("screen.watch")
    joined.cut()
    session.pane.send("unheard words")
    own = session.now()["conversation"].removeprefix("desk:")
    wait(lambda: "unheard words" in str(joined.there.call("conversation.page", conversation=own)))
    joined.mend()
    assert phone.client.wait_event("conversation.changed", lambda news: "unheard words" in str(news))["reset"]
    phone.client.wait_event("screen.changed", lambda news: "unheard words" in str(news))
    session.deliver("later words")
    for method in ("conversation.changed", "screen.changed"):
        phone.client.wait_event(method, lambda news: "later words" in str(news))


def test_an_offline_machine_keeps_its_dated_sessions_through_a_restart_of_the_hub(
    joined, hub, phone, session
):
    began = int(1000 * time.time())
    session.deliver("run the tests")
    session.answerable()
    session.call("push.mute", muted=True)
    host = joined.cut()
    stale = session.wait_status("unknown")
    assert (stale["dialog"], stale["since"]) == (None, host["heard"])
    assert stale["note"] == "desk is offline. It needed you."
    assert began <= host["heard"] <= 1000 * time.time()
    assert (host["reason"], f"ssh {joined.login.destination}" in host["message"]) == ("unreachable", True)
    phone.client.wait_event("hosts.changed", lambda news: news["hosts"][0]["state"] == "offline")
    assert [hub.call(each)["unreached"] for each in ("conversations.list", "uploads.list")] == [["desk"]] * 2

    hub.kill()
    hub.start()
    assert hub.call("sessions.list")["sessions"] == [stale]
    assert hub.call("push.settings")["muted"] == [session.id]
    assert wait_host(hub, "desk", state="offline")["heard"] == host["heard"]
    session.pane.close()
    wait(lambda: not joined.there.call("sessions.list")["sessions"], "the session to end")
    joined.link.mend()
    wait_host(hub, "desk", state="online")  # unasked
    assert hub.call("sessions.list")["sessions"] == []


def test_a_silent_link_holds_up_nothing_else_and_is_replaced(sshd, desk, scripted):
    login = scripted()
    pane = DemoAgent(desk).launch()
    with (
        Server(desk, sshd.env, command=(sys.executable, "-c", QUICK_PULSE, "serve")) as hub,
        PhoneOf(hub, None) as phone,
    ):
        local = phone.session(pane)
        login.server.results["uploads.list"] = {"projects": []}
        hub.cli("host", "add", "box", login.destination)
        wait(lambda: not hub.call("uploads.list")["unreached"], "it to answer")
        login.link.stall()
        pending = phone.client.begin("start.options", host="box")
        assert hub.call("uploads.list")["unreached"] == ["box"]
        local.deliver("hello")
        with refused("link_lost"):
            result_of(pending.result(TIMEOUT))
        phone.client.wait_event("hosts.changed", lambda news: "does not answer" in str(news))
        wait_host(hub, "box", state="online")
    wait(lambda: login.server.writer.closed, "the link to end with the hub")
