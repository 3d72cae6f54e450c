"""A hub and the machine that it has added as `desk`."""

import pytest

from integration.rig.demo_agent import DemoAgent
from integration.rig.remote import Remote
from integration.rig.server import Refused
from integration.rig.waiting import wait


def states(hub):
    return {host["name"]: host for host in hub.call("sessions.list")["hosts"]}


def wait_host(hub, name, **wanted):
    def reached():
        host = states(hub)[name]
        return wanted.items() <= host.items() and host

    return wait(reached, f"{name} to have {wanted}", explain=lambda: states(hub))


def bring_online(hub, name):
    """An attempt that was already under way may still fail, so it asks until one succeeds."""

    def online():
        hub.call("hosts.retry", name=name)
        return states(hub)[name]["state"] == "online"

    wait(online, f"{name} to be online", explain=lambda: states(hub))


def refused(reason):
    return pytest.raises(Refused, match=f"^{reason}: ")


class Joined:
    def __init__(self, sshd, hub, there):
        self.hub, self.there = hub, there
        self.login = sshd.admit("desk", there)
        self.link = self.login.link
        self.agent = DemoAgent(there.desk)
        there.desk.open()  # keeps tmux running, so that no pane's id is used again
        assert hub.cli("host", "add", "Desk", self.login.destination).stdout == "Added desk. It is online.\n"

    def cut(self):
        self.link.cut()
        return wait_host(self.hub, "desk", state="offline")

    def mend(self):
        self.link.mend()
        bring_online(self.hub, "desk")


class PhoneOf(Remote):
    """It heeds one host's sessions, since each desk numbers its panes from %0."""

    def __init__(self, server, host):
        super().__init__(server)
        self.host = host

    def sessions(self):
        return [session for session in super().sessions() if session["host"] == self.host]
