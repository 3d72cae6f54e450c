"""One hub and one other machine for the whole folder. Each test has panes and a project of its own."""

import contextlib
import itertools

import pytest

from integration.hosts.kit import Joined, PhoneOf, states
from integration.hosts.scripted import ScriptedMachine
from integration.rig.claude import Claude
from integration.rig.desk import Desk
from integration.rig.server import Server
from integration.rig.ssh import Sshd
from integration.rig.waiting import wait
from integration.starting.kit import configure, install

_numbers = itertools.count()


@pytest.fixture(scope="package")
def sshd():
    with Sshd() as sshd:
        yield sshd


@pytest.fixture(scope="package")
def far_claude():
    with Desk() as desk, Claude(desk) as claude:
        install(desk, "claude")
        configure(desk, "claude", claude.env, ["--permission-mode", "manual"])
        yield claude


@pytest.fixture(scope="package")
def shared(sshd, far_claude):
    with Desk() as desk, Server(desk, sshd.env) as hub, Server(far_claude.desk) as there:
        yield Joined(sshd, hub, there)


@pytest.fixture
def joined(shared):
    yield shared
    shared.mend()
    for server in (shared.hub, shared.there):
        for session in server.call("sessions.list")["sessions"]:
            if not session["host"]:
                server.desk.close(session["pane"])
    for name in states(shared.hub).keys() - {"desk"}:
        shared.hub.cli("host", "remove", name)
    wait(lambda: not shared.hub.call("sessions.list")["sessions"], "the sessions to end")


@pytest.fixture
def hub(joined):
    return joined.hub


@pytest.fixture
def phone(hub):
    with PhoneOf(hub, "desk") as phone:
        yield phone


@pytest.fixture
def folder():
    return f"shop{next(_numbers)}"


@pytest.fixture
def session(joined, phone, folder):
    """The demo agent on the other machine, at rest."""
    session = phone.session(joined.agent.launch(folder=folder))
    session.wait(lambda now: now["status"] == "idle" and now["conversation"], "to be idle")
    return session


@pytest.fixture
def scripted(sshd):
    """Makes the Login of a new ScriptedMachine, which is its `server`."""
    with contextlib.ExitStack() as machines:
        yield lambda: sshd.admit(f"box{next(_numbers)}", machines.enter_context(ScriptedMachine()))
