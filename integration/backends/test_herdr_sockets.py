"""Finding herdr's sockets, and what becomes of ones that misbehave or are newer than we know."""

import itertools
import json
import os

import anyio
import pytest

from farpane_backends.herdr import Herdr, client
from farpane_backends.herdr.replies import Pong
from farpane_backends.protocol import NotRunning, Occupant, Unreachable
from integration.rig.herdr_client import Socket
from integration.rig.herdr_faults import FAULTS, hang, says

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("desk", ["tmux"], indirect=True)]


def test_finds_the_default_socket_then_named_sessions_then_its_own(desk):
    named = [desk.folder(f".config/herdr/sessions/{name}") / "herdr.sock" for name in ("a.b", "work")]
    for path in named:
        path.touch()
    default, inside = desk.home / ".config/herdr/herdr.sock", desk.root / "inside.sock"
    found = Herdr(desk.env | {"HERDR_SOCKET_PATH": str(inside)}).addresses()
    assert found == list(map(str, [default, *named, inside]))
    assert Herdr(desk.env | {"HERDR_SOCKET_PATH": str(default)}).addresses() == found[:-1]
    assert Herdr(desk.env | {"XDG_CONFIG_HOME": str(desk.root)}).addresses() == [
        f"{desk.root}/herdr/herdr.sock"
    ]


def test_the_socket_variable_replaces_discovery(desk):
    env = desk.env | {"HERDR_SOCKET_PATH": str(desk.root / "inside.sock")}
    assert Herdr(env | {"FARPANE_HERDR_SOCKETS": ""}).addresses() == []
    assert Herdr(env | {"FARPANE_HERDR_SOCKETS": f"{desk.root}/a:"}).addresses() == [f"{desk.root}/a"]


def test_a_socket_counts_as_installed(desk, monkeypatch):
    monkeypatch.setenv("PATH", str(desk.root))
    assert not Herdr(desk.env).installed()
    (desk.folder(".config/herdr") / "herdr.sock").touch()
    assert Herdr(desk.env).installed()


async def test_a_path_where_nothing_listens_is_not_running(desk):
    with Socket(desk.root / "left.sock", says(b"")):
        pass
    for name in ("missing.sock", "left.sock", "left.sock/below"):
        with pytest.raises(NotRunning):
            await Herdr({}).connect(str(desk.root / name)).panes()


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_socket_that_misbehaves_is_unreachable_and_says_why(desk, fault, monkeypatch):
    serve, words = FAULTS[fault]
    if fault == "hangs":
        monkeypatch.setattr(client, "PATIENCE", 0.1)
    with Socket(desk.root / "bad.sock", serve) as bad:
        backend = Herdr({}).connect(str(bad.address))
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(backend.follow, lambda _: None)
            for _ in range(2):
                with pytest.raises(Unreachable, match=words):
                    await backend.panes()
            tasks.cancel_scope.cancel()


async def test_a_newer_herdr_may_add_fields_and_values_and_leave_out_what_is_optional(desk):
    session = {"kind": "url", "value": "elsewhere", "more": 1}
    pane = {"pane_id": "wF:pH", "terminal_id": "t", "tab_id": "wF:t1", "agent": "new", "more": [{}]}
    pane |= {"agent_status": "dreaming", "agent_session": session}
    results = {
        "ping": {"version": "2.0.0", "protocol": 99},
        "pane.list": {"panes": [pane]},
        "pane.get": {"pane": pane},
        "pane.process_info": {"process_info": {"shell_pid": os.getpid()}},
        "pane.read": {"read": {"text": "shown\n"}},
    }

    def serve(line, back):
        says({"more": True, "result": {"type": "new", **results[json.loads(line)["method"]]}})(line, back)

    with Socket(desk.root / "new.sock", serve) as newer:
        backend = Herdr({}).connect(str(newer.address))
        (listed,) = await backend.panes()
        assert listed.occupant == Occupant("new", "unknown")
        assert (await backend.capture(listed)).ansi == "shown\n"


async def test_a_question_that_herdr_sleeps_on_is_asked_again(desk):
    asked = itertools.count()
    pong = says({"result": {"version": "0.8.2", "protocol": 20}})
    with Socket(desk.root / "slow.sock", lambda *both: (pong if next(asked) else hang)(*both)) as slow:
        assert (await client.Client(str(slow.address)).ask("ping", Pong)).protocol == 20
