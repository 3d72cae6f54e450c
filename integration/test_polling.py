"""A server that has run out of file watches, in a user namespace with limits of its own."""

import shlex
import subprocess
import sys

import pytest

from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import TMUX
from integration.rig.remote import Remote
from integration.rig.server import FARPANE, Server
from integration.rig.waiting import wait
from integration.starting.kit import listed
from tests.history.kit import user, write


def without(limit, script):
    exhaust = f"echo 0 > /proc/sys/user/max_inotify_{limit}"
    return ["unshare", "--user", "--map-root-user", "sh", "-c", f"{exhaust} && {script}", "sh"]


@pytest.mark.parametrize("limit", ["instances", "watches"])
def test_everything_works_by_polling_and_says_so(desk, limit):
    if sys.platform != "linux" or subprocess.run(without(limit, "true"), check=False).returncode:
        pytest.skip("there are no user namespaces here")
    # tmux starts in there too, because the server could not inspect a process outside it.
    tmux = shlex.join([TMUX, "-u", "-f", "/dev/null", "-S", str(desk.socket), "new-session", "-d", "cat"])
    command = [*without(limit, f'{tmux} && exec "$@"'), FARPANE, "serve"]
    with Server(desk, command=command) as server, Remote(server) as phone:
        session = phone.session(DemoAgent(desk).launch())
        session.deliver("ask me")
        phone.call("conversation.watch", conversation=session.pane.status_file()["sessionId"])
        session.answer(session.answerable(), "SQLite")
        phone.client.wait_event("conversation.changed", lambda change: "Noted." in str(change["items"]))

        for title in ("First", "Rewritten"):
            write(desk.home / ".claude", "old", user(title))
            assert [each["title"] for each in listed(server, conversation="old")] == [title]

        setting = f"fs.inotify.max_user_{limit}"
        assert setting in phone.call("sessions.list")["polling"]
        server.env["PATH"] = str(desk.folder("empty"))  # so that doctor runs none of this machine's programs
        assert setting in server.cli("doctor", check=False).stdout
        assert setting in server.log()
        assert server.log().count("History cannot watch") == 1

        server.cli("devices", "revoke", "rig")
        assert wait(lambda: phone.client.close_code, "the revoked device's socket to close") == 4401
