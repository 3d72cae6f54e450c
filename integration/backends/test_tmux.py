"""What is particular to tmux."""

import os
import signal
import subprocess

import pytest

from farpane.terminal.screen import parse
from farpane_backends.protocol import Guard, ScreenChanged, Unreachable
from farpane_backends.tmux import Tmux, client
from integration.rig.desk import TMUX
from integration.rig.waiting import wait

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("desk", ["tmux"], indirect=True)]


async def test_finds_named_sockets(desk):
    subprocess.run([TMUX, "-L", "work", "-f", "/dev/null", "new-session", "-d"], env=desk.env, check=True)  # noqa: ASYNC221
    tmux = Tmux(desk.env)
    default, desk.socket = tmux.addresses()
    assert default.endswith("/default")
    assert desk.socket.endswith("/work")
    assert len(await tmux.connect(desk.socket).panes()) == 1


def test_the_socket_variable_replaces_discovery(desk):
    assert Tmux(desk.env | {"FARPANE_TMUX_SOCKETS": ""}).addresses() == []
    assert Tmux(desk.env | {"FARPANE_TMUX_SOCKETS": f"{desk.socket}:"}).addresses() == [str(desk.socket)]


async def test_leaves_nothing_in_the_server(backend, record, desk):
    recording = await record()
    listings = ["list-clients", "list-sessions", "list-buffers", "show-hooks -g", "show-options -g"]
    before = [desk.tmux(*listing.split()) for listing in listings]
    guard = await recording.guard()
    await backend.write(recording.pane, guard, ["kept"], ["1"])
    desk.tmux("copy-mode", "-t", recording.pane.id)
    with pytest.raises(ScreenChanged):
        await backend.write(recording.pane, guard, ["refused"], [])
    assert [desk.tmux(*listing.split()) for listing in listings] == before


@pytest.mark.parametrize(
    ("hindrance", "on", "off"),
    [
        ("scrollback", "copy-mode", "copy-mode -q"),
        ("mirrored", "set-option -w synchronize-panes on", "set-option -w synchronize-panes off"),
        ("locked", "select-pane -d", "select-pane -e"),
    ],
)
async def test_writes_nothing_to_a_pane_that_would_misdirect_it(backend, record, desk, hindrance, on, off):
    recording = await record()
    guard = await recording.guard()
    desk.tmux(*on.split())
    assert (await backend.capture(recording.pane)).hindrance == hindrance
    with pytest.raises(ScreenChanged):
        await backend.write(recording.pane, guard, ["one\ntwo"], ["1"])
    desk.tmux(*off.split())
    assert recording.received() == b""


async def test_a_key_sent_to_a_hung_server_is_not_pressed_when_it_wakes(backend, record, monkeypatch):
    recording = await record()
    guard = await recording.guard()
    server = int(recording.at_desk.format("#{pid}"))
    os.kill(server, signal.SIGSTOP)
    try:
        with pytest.raises(Unreachable):
            await backend.write(recording.pane, guard, [], ["1"])
        monkeypatch.setattr(client, "PATIENCE", 1000)  # further calls must fail without waiting
        with pytest.raises(Unreachable):
            await backend.panes()
    finally:
        os.kill(server, signal.SIGCONT)
    assert recording.received() == b""


async def test_keys_are_pressed_while_someone_watches_read_only(backend, record, desk):
    recording = await record()
    guard = await recording.guard()
    watched = desk.open("cat")
    watcher = desk.open("-u", "TMUX", TMUX, "-S", desk.socket, "attach", "-r", "-t", watched.id)
    # The session that was used last is where tmux looks for a client.
    wait(lambda: desk.tmux("list-clients"), "the watcher to attach")
    await backend.write(recording.pane, guard, ["text"], ["enter"])
    watcher.close()
    wait(lambda: not desk.tmux("list-clients"), "the watcher to leave")
    assert recording.received() == b"\x1b[200~text\x1b[201~\r"


async def test_a_row_with_a_tab_can_be_guarded(backend, record):
    recording = await record("make\tall\n\techo done")
    capture = await backend.capture(recording.pane)
    lines = [line.text for line in parse(capture.ansi).lines]
    await backend.write(recording.pane, Guard(capture.foreground, lines, [0, 1]), [], ["1"])
    assert recording.received() == b"1"


async def test_a_new_pane_is_roomy_until_a_client_sizes_it(backend, desk):
    desk.open("cat")  # starts the server with no config file
    pane = await backend.open(desk.home, ["cat"])
    assert desk.format(pane.id, "#{pane_width}x#{pane_height} #{window-size}") == "120x40 latest"
