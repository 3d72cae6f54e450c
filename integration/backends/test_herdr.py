"""What is particular to herdr."""

import os
import signal
from functools import partial

import anyio
import pytest

from farpane_backends.herdr import Herdr, client, events
from farpane_backends.protocol import BackendError, Guard, Occupant, PaneGone, ScreenChanged, Unreachable
from integration.rig import herdr_guest
from integration.rig.herdr_client import Tap
from integration.rig.herdr_desk import HERDRS
from integration.rig.waiting import until

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("desk", HERDRS, indirect=True)]


class Cues(list):
    async def expect(self, cue):
        """Wait for `cue`, then forget all those so far."""

        async def told():
            return cue in self

        await until(told)
        self.clear()


@pytest.fixture
async def cues(backend):
    cues = Cues()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(backend.follow, cues.append)
        await cues.expect(None)
        yield cues
        tasks.cancel_scope.cancel()


async def listed(backend, at_desk):
    return next(pane for pane in await backend.panes() if pane.id == at_desk.id)


async def test_tells_of_each_status_of_an_agent_that_came_later(backend, desk, cues):
    first, second = herdr_guest.launch(desk), herdr_guest.launch(desk)
    panes = [await listed(backend, at_desk) for at_desk in (first, second)]
    await cues.expect(panes[1].terminal)
    for key, status in [("w", "working"), ("b", "blocked"), ("i", "idle")]:
        for at_desk, pane in zip((first, second), panes, strict=True):
            at_desk.type(key)
            await cues.expect(pane.terminal)
            await until(partial(backend.capture, pane), lambda now: now.occupant.status == status)  # noqa: B023
    assert desk.info(second.id)["agent_status"] == "done"
    assert (await listed(backend, second)).occupant == Occupant("gemini", "idle")
    second.type("q")
    await cues.expect(None)
    assert (await listed(backend, second)).occupant is None


async def test_among_many_agents_a_silent_one_is_followed_again_once_it_prints(desk, monkeypatch):
    monkeypatch.setattr(events, "_FEW", 0)
    at_desk, cues = herdr_guest.launch(desk), Cues()
    with Tap(desk) as tap:
        backend = Herdr({}).connect(str(tap.address))
        pane = await until(partial(listed, backend, at_desk), lambda pane: pane.revision)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(backend.follow, cues.append)
            await cues.expect(None)
            await backend.panes()
            assert "pane.agent_status_changed" not in str(tap.requests)
            at_desk.type("i")
            await cues.expect(pane.terminal)
            at_desk.type("b")
            await cues.expect(pane.terminal)
            tasks.cancel_scope.cancel()
    assert [event[1:] for event in tap.events] == [(pane.id, "blocked")]


async def test_follows_again_after_a_restart(backend, desk, cues):
    desk.kill_herdr()
    await cues.expect(None)
    desk.start_herdr()
    at_desk = herdr_guest.launch(desk)
    pane = await listed(backend, at_desk)
    await cues.expect(pane.terminal)
    at_desk.type("b")
    await cues.expect(pane.terminal)
    assert (await backend.capture(pane)).occupant.status == "blocked"


async def test_an_agents_session_is_its_conversation(backend, desk, claude):
    at_desk = claude.launch()
    desk.wait_agent(at_desk.id, "idle")
    assert (await listed(backend, at_desk)).occupant == Occupant("claude", "idle")
    desk.herdr(
        "pane.report_agent_session",
        pane_id=at_desk.id,
        source="herdr:claude",
        agent="claude",
        agent_session_id="abc",
    )
    assert (await listed(backend, at_desk)).occupant.conversation == "abc"


async def test_follows_a_pane_that_is_moved(backend, record, desk):
    recording, _ = await record(), await record()
    guard = await recording.guard()
    desk.move(recording.at_desk)
    assert recording.at_desk.id != recording.pane.id
    await backend.write(recording.pane, guard, [], ["1"])
    assert recording.received() == b"1"
    assert (await listed(backend, recording.at_desk)).terminal == recording.pane.terminal
    await backend.close(recording.pane)
    with pytest.raises(PaneGone):
        await backend.capture(recording.pane)


async def test_reads_and_guards_the_live_screen_while_the_user_is_scrolled_away(backend, record, desk):
    recording = await record("\n".join(f"\x1b[2mrow {n}\x1b[0m" for n in range(100)))
    live, guard = await backend.capture(recording.pane), await recording.guard()
    desk.scroll_up(recording.pane.id, 30)
    scrolled = await recording.guard()
    assert "last line" not in recording.at_desk.screen()
    assert await backend.capture(recording.pane) == live
    with pytest.raises(ScreenChanged):
        await backend.write(recording.pane, scrolled, [], ["2"])
    await backend.write(recording.pane, guard, [], ["1"])
    assert desk.info(recording.pane.id)["scroll"]["offset_from_bottom"] == 30
    assert recording.received() == b"1"


async def test_a_paste_is_not_bracketed_for_a_program_that_did_not_ask(backend, desk):
    at_desk = desk.open("sh", "-c", "echo ready; exec cat -v")
    at_desk.wait_text("ready")
    pane = await listed(backend, at_desk)
    await until(partial(backend.capture, pane), lambda capture: capture.foreground == "cat")
    await backend.write(pane, Guard("cat"), ["plain"], ["enter"])
    at_desk.wait_text("ready\nplain\nplain\n")


async def test_the_screen_is_the_last_thing_read_before_a_key(record, desk):
    recording = await record()
    with Tap(desk) as tap:
        backend = Herdr({}).connect(str(tap.address))
        await backend.write(recording.pane, await recording.guard(), [], ["1", "enter"])
    (press,) = (request for request in tap.requests if "keys" in request["params"])
    look = tap.requests[tap.requests.index(press) - 1]
    assert (look["method"], look["params"]["format"]) == ("pane.read", "ansi")
    assert press["params"]["keys"] == ["1", "enter"]


async def test_a_key_for_a_hung_server_is_not_pressed_when_it_wakes(backend, record, desk, monkeypatch):
    recording = await record()
    guard = await recording.guard()
    monkeypatch.setattr(client, "PATIENCE", 0.2)
    os.kill(desk.process.pid, signal.SIGSTOP)
    try:
        with pytest.raises(Unreachable, match="not answering"):
            await backend.write(recording.pane, guard, [], ["1"])
    finally:
        os.kill(desk.process.pid, signal.SIGCONT)
    assert recording.received() == b""


async def test_a_new_pane_takes_no_focus_and_leaves_no_shell(backend, desk):
    mine = desk.open()
    opened = await backend.open(desk.home, ["cat"])
    panes = desk.herdr("pane.list")["panes"]
    assert {pane["pane_id"]: pane["focused"] for pane in panes} == {mine.id: True, opened.id: False}


async def test_does_not_start_herdr(backend, desk):
    desk.kill_herdr()
    with pytest.raises(BackendError, match="Start it"):
        await backend.open(desk.home, ["cat"])
