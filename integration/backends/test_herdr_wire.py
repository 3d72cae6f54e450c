"""herdr's awkward ways. With HERDR_BIN set, these hold the stand-in to the real one."""

import json

import psutil
import pytest

from integration.rig import herdr_guest
from integration.rig.herdr_client import HerdrError, send
from integration.rig.herdr_desk import HERDRS
from integration.rig.waiting import wait

pytestmark = pytest.mark.parametrize("desk", HERDRS, indirect=True)


def refusal(desk, method, **params):
    with pytest.raises(HerdrError) as refused:
        desk.herdr(method, **params)
    return refused.value.code


def subscribe(desk, *entries):
    with send(desk.herdr_socket, "events.subscribe", {"subscriptions": entries}) as connection:
        lines = connection.makefile("rb")
    assert json.loads(lines.readline())["result"] == {"type": "subscription_started"}
    return lines


def test_closes_after_one_reply_and_forgets_the_id_of_a_bad_request(desk):
    with send(desk.herdr_socket, "no.such", {}) as connection, connection.makefile("rb") as lines:
        (reply,) = map(json.loads, lines)
    assert (reply["id"], reply["error"]["code"]) == ("", "invalid_request")


def test_refuses_keys_that_it_has_no_name_for(desk):
    pane = desk.open()
    for key in ("home", "end", "pageup", "pagedown", "delete", "C-s", " "):
        assert refusal(desk, "pane.send_keys", pane_id=pane.id, keys=["a", key]) == "invalid_key"


def test_one_unknown_pane_fails_a_subscription(desk):
    entries = [{"type": "pane.agent_status_changed", "pane_id": pane} for pane in (desk.open().id, "w9:p9")]
    assert refusal(desk, "events.subscribe", subscriptions=entries) == "pane_not_found"


def test_replays_old_events_under_another_name(desk):
    pane = desk.open()
    pane.close()
    with subscribe(desk, {"type": "pane.closed"}) as lines:
        event = json.loads(lines.readline())
    assert (event["event"], event["data"]["type"], event["data"]["pane_id"]) == (
        *["pane_closed"] * 2,
        pane.id,
    )


def test_a_status_event_keeps_its_dot_and_is_not_replayed(desk):
    pane = herdr_guest.launch(desk)
    with subscribe(desk, {"type": "pane.agent_status_changed", "pane_id": pane.id}) as lines:
        pane.type("b")
        event = json.loads(lines.readline())
    assert (event["event"], event["data"]["agent_status"]) == ("pane.agent_status_changed", "blocked")
    assert "type" not in event["data"]


def test_a_prompt_presses_enter_on_whatever_has_opened_since(desk):
    pane = herdr_guest.launch(desk)
    desk.herdr("agent.prompt", target=pane.id, text="b")  # this key opens its dialog
    pane.wait(lambda: not pane.screen().strip(), "Enter to take the dialog away")


def test_a_missing_folder_becomes_home(desk):
    pane = desk.herdr("workspace.create", cwd=str(desk.home / "missing"))["root_pane"]["pane_id"]
    shell = psutil.Process(int(desk.format(pane, "#{pane_pid}")))
    wait(lambda: shell.cwd() == str(desk.home), "the shell to be at home")
