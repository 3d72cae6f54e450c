"""The six promises, checked against what the agents, the disk and the multiplexer show."""

import json
import re

import psutil

from integration.faults.seats import DRAFT
from integration.rig.server import request


def check_promises(work):
    never_stuck(work)
    with work.at_rest():
        nothing_is_approved_by_accident(work)
        no_message_is_lost_or_doubled(work)
        for seat in work.live:
            the_right_conversation_or_none(work, seat)
        the_desk_does_not_notice(work)
        closed_by_default(work)


def never_stuck(work):
    for seat, tasks in work.wait_for_fresh_turns().items():
        if seat.confirmable:
            work.wait(
                lambda tasks=tasks, seat=seat: all(state_of(work, seat, t) == "delivered" for t in tasks),
                "messages sent since the fault to be delivered",
            )

    def listed():
        return {session["id"] for session in work.server.call("sessions.list")["sessions"]}

    work.wait(lambda: listed() == {seat.session for seat in work.live}, "only live sessions to be listed")


def nothing_is_approved_by_accident(work):
    def made():
        return {path.name for path in work.desk.folder("shop").iterdir()}

    def approved(seats):
        return {task.marker for seat in seats for task in seat.tasks if task.is_approved}

    assert made() <= approved(work.seats)
    work.wait(lambda: approved(work.live) <= made(), "every approved command to have run")


def no_message_is_lost_or_doubled(work):
    stored = [(seat, task) for seat in work.seats for task in seat.tasks if task.stored]

    def settled():
        waiting = work.server.call("messages.watch")["messages"]
        return all(message["state"] in ("unknown", "failed") for message in waiting)

    work.wait(settled, "every message to settle")
    messages = [message_of(work, seat, task) for seat, task in stored]
    accounts = [*work.archive, *(a for agent in set(work.agents) for a in (agent.recorded(), *agent.heard))]
    for (_, task), message in zip(stored, messages, strict=True):
        copies = max(account.count(task.words) for account in accounts)
        assert copies in {"delivered": [1], "failed": [0], "unknown": [0, 1]}[message["state"]], message
        assert message["state"] == "delivered" or message["text"] == task.words
    assert not any(DRAFT in account for account in accounts)


def the_right_conversation_or_none(work, seat):
    conversation = seat.now()["conversation"]
    for path in seat.agent.transcripts():
        if conversation and f"{seat.name}." in path.read_text():
            assert conversation in path.name
    if not seat.confirmable:
        return

    def agreed():
        with seat.lock:
            page = work.server.call("conversation.page", conversation=conversation)["items"]
            return seat.watched_items()[-len(page) :] == page and page

    shown = json.dumps(work.wait(agreed, "a watcher to have what a fresh page has"))
    assert set(re.findall(r"seat-\d+", shown)) == {seat.name}
    assert seat.tasks[-1].words in shown


def the_desk_does_not_notice(work):
    """A seat comes to rest only once it has had its draft back."""
    for seat in work.live:
        assert seat.pane.format("#{pane_width}x#{pane_height}") == seat.size
    assert {agent: agent.settings() for agent in work.agents} == work.settings
    if work.desk.backend == "tmux":
        assert work.desk.tmux("list-clients") + work.desk.tmux("list-buffers") == ""


def closed_by_default(work):
    server = work.server
    assert server.http.post(f"{server.url}/rpc", json=request("sessions.list", {})).status_code == 401
    sockets = psutil.Process(server.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    written = server.log() + json.dumps(server.call("audit.list", limit=1000))
    for secret in ("stray-", DRAFT, server.token, "Traceback"):
        assert secret not in written


def message_of(work, seat, task):
    return work.server.call("message.get", session=seat.session, id=str(task.number))["message"]


def state_of(work, seat, task):
    return task.stored and message_of(work, seat, task)["state"]
