"""Push services that refuse, fail, stall or mislead."""

import psutil
import pytest

from integration.rig.server import Refused
from integration.rig.waiting import wait


def test_only_an_ended_subscription_is_deleted_and_each_reason_is_kept(server, service):
    *_, inbox = (service.subscribe(server.call) for _ in range(3))
    for status, reason, state in (
        (403, "BadJwtToken", "refused"),
        (503, "ServiceUnavailable", "unreachable"),
        (410, "Unregistered", "gone"),
    ):
        inbox.answers.append((status, reason))
        outcome = server.call("push.test")
        assert (outcome["state"], f"{status}: {reason}" in outcome["message"]) == (state, True)
        [device] = server.call("push.status")["devices"]
        assert (device["subscribed"], device["outcome"]) == (status != 410, outcome)
    assert [each.attempts for each in service.inboxes.values()] == [0, 0, 3]
    with pytest.raises(Refused, match="subscription_gone"):
        server.call("push.subscribe", **inbox.params())
    with pytest.raises(Refused, match="not_subscribed"):
        server.call("push.test")


def test_a_stalled_service_delays_nothing_and_a_failed_push_is_tried_again(demo_agent, server, remote, inbox):
    session = remote.session(demo_agent.launch())
    inbox.awake.clear()
    session.send("run the tests")
    wait(lambda: inbox.attempts)
    session.answer(session.dialog(), "No")
    session.send("ask me")
    session.dialog(lambda dialog: dialog["kind"] == "question")
    assert not inbox.pushes
    inbox.answers.append((503, "ServiceUnavailable"))
    inbox.awake.set()
    assert inbox.wait(1).payload["notification"]["body"] == "Claude Code has a question."
    assert inbox.endpoint not in server.log()


def test_a_worker_that_dies_is_replaced(demo_agent, server, remote, inbox):
    session = remote.session(demo_agent.launch())
    [worker] = (each for each in psutil.Process(server.pid).children() if "push" in each.cmdline()[-1])
    worker.kill()
    session.send("run the tests")
    assert inbox.wait(1).title == "shop needs you"


def test_a_redirect_is_not_followed(server, service, inbox):
    elsewhere = service.inbox(inbox.server_key)
    inbox.answers.append((307, elsewhere.endpoint))
    assert server.call("push.test")["state"] == "refused"
    assert elsewhere.attempts == 0


def test_loopback_is_refused_unless_it_was_allowed_even_when_only_dns_shows_it(server, service, inbox):
    server.stop()
    del server.env["FARPANE_PUSH_LOOPBACK_PORT"]
    server.start()
    assert "private address" in server.call("push.test")["message"]
    for endpoint, cause in (inbox.endpoint, "private"), (inbox.endpoint.replace("https", "http"), "https"):
        with pytest.raises(Refused, match=f"bad_endpoint.*{cause}"):
            server.call("push.subscribe", **inbox.params() | {"endpoint": endpoint})
    # The system's resolver takes this name for the mock's own address.
    disguised = inbox.endpoint.replace("127.0.0.1", "0x7f000001")
    server.call("push.subscribe", **inbox.params() | {"endpoint": disguised})
    assert "leads to a private address" in server.call("push.test")["message"]
    assert inbox.attempts == 0


def test_bad_keys_and_a_service_that_is_down_are_named(server, service, inbox):
    with pytest.raises(Refused, match="auth"):
        server.call("push.subscribe", **inbox.params() | {"auth": "short"})
    server.call("push.subscribe", **inbox.params() | {"p256dh": "B" + "A" * 86})
    assert "keys are not valid" in server.call("push.test")["message"]
    server.call("push.subscribe", **inbox.params())
    service.__exit__()
    assert "cannot be reached" in server.call("push.test")["message"]
