"""What can go wrong. Each takes the workload in full swing, and returns once the cause has passed."""

import contextlib
import json
import os
import socket
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from integration.rig.desk import kill_family
from integration.rig.server import Refused, request

HOUR = 3600


def kill_farpane(work):
    work.dawdle()
    work.server.kill()
    work.server.start()


def kill_the_multiplexer(work):
    desk = work.desk
    with _ending(work, work.live):
        desk.kill_tmux() if desk.backend == "tmux" else desk.kill_herdr()
    if desk.backend == "herdr":
        desk.start_herdr()
    work.fill_seats()


def kill_an_agent_mid_dialog(work, meanwhile=contextlib.nullcontext):
    """Its shell then has the pane, with the dialog still drawn."""
    seat = work.rng.choice(work.live)
    with contextlib.ExitStack() as trouble:
        with _ending(work, [seat]) as (dialog,):
            trouble.enter_context(meanwhile())
            family = psutil.Process(seat.pane.pid).children(recursive=True)
            kill_family(family[0].pid)
            work.wait(lambda: not any(map(_runs, family)), "the agent to die")

        def forgotten():
            with pytest.raises(Refused) as refused:
                work.server.call("dialog.answer", session=seat.session, dialog=dialog["id"], option="1")
            return refused.value.reason == "unknown_session"

        work.wait(forgotten, "the session to end")
    assert seat.tasks[-1].words not in seat.pane.screen()
    work.fill_seats()


def _runs(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@contextlib.contextmanager
def _ending(work, seats):
    """Bring each to a dialog, with a message waiting behind it. Gives the dialogs."""
    with work.at_dialogs(seats):
        dialogs = []
        for seat in seats:
            with seat.lock:
                dialogs.append(seat.now()["dialog"])
                seat.send(seat.begin("bad"))
                seat.ended = True
        yield dialogs


def truncate_the_transcripts(work):
    def truncate(path):
        lines = path.read_bytes().splitlines(keepends=True)[:-1]
        os.truncate(path, sum(map(len, lines[: work.rng.randint(0, len(lines))])))

    _damage(work, truncate, unlinks=False)


def replace_the_transcripts(work):
    """With an older copy, as a backup or a folder's sync might."""

    def replace(path):
        lines = path.read_bytes().splitlines(keepends=True)
        (copy := work.desk.root / "copy").write_bytes(b"".join(lines[: len(lines) // 2]))
        copy.replace(path)

    _damage(work, replace)


def delete_the_transcripts(work):
    _damage(work, Path.unlink)


def _damage(work, harm, unlinks=True):
    """A message whose record is lost takes 10 s to be called unknown, which only a long run has time for."""
    with work.at_dialogs([] if work.is_long else work.live):
        work.dawdle()
        work.wait(lambda: work.is_long or not work.server.call("messages.watch")["messages"], "delivery")
        for seat in work.live:
            seat.confirmable &= seat.agent.reopens_its_transcript or not unlinks
        for agent in dict.fromkeys(work.agents):
            work.archive.append(agent.recorded())
            for path in agent.transcripts():
                harm(path)


def fill_the_disk(work):
    """Until each phone is refused, or told that its message waits."""

    def held_up(seat):
        with seat.lock:
            message = seat.remote.message(str(seat.tasks[-1].number)) or {}
            return "disk_full" in seat.refusals or "space" in (message.get("note") or "")

    work.dawdle()
    with work.server.full():
        for seat in work.live:
            seat.refusals.clear()
        work.wait(lambda: all(map(held_up, work.live)), "the full disk to be named")


def kill_an_agent_on_a_full_disk(work):
    kill_an_agent_mid_dialog(work, meanwhile=work.server.full)


def stall_a_client(work):
    """One reads nothing of the 40 MB that it asks for, and another never finishes its request."""
    server, photo = work.server, b"\x89PNG\r\n\x1a\n" + bytes(500_000)
    where = {"session": work.live[0].session, "name": "photo.png"}
    upload = server.http.post(
        f"{server.url}/uploads", params=where, content=photo, headers=server.authorization
    )
    url, asked = f"ws://127.0.0.1:{server.port}/rpc", request("media.read", {"upload": upload.json()["id"]})
    with (
        connect(
            url, additional_headers=server.authorization, max_queue=1, proxy=None, ping_interval=None
        ) as deaf,
        socket.create_connection(("127.0.0.1", server.port)) as mute,
    ):
        head = f"Host: 127.0.0.1:{server.port}\r\nAuthorization: Bearer {server.token}\r\nContent-Length: 99"
        mute.sendall(f"POST /rpc HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
        with contextlib.suppress(ConnectionClosed):
            for each in [request("sessions.watch", {}), request("messages.watch", {}), *[asked] * 60]:
                deaf.send(json.dumps(each))
        work.wait_for_fresh_turns()
        with pytest.raises(ConnectionClosed):
            while True:
                deaf.recv(30)


def sleep_through_the_night(work):
    _step(work, 8 * HOUR)


def put_the_clock_back(work):
    """To the machine's time, which the agents and the multiplexer have kept."""
    _step(work, 0)


def _step(work, ahead):
    work.dawdle()
    work.server.step(ahead, asleep=work.rng.uniform(0.2, 1))
