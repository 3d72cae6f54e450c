"""`farpane host`, and what it says when a machine cannot be used."""

import pytest

from farpane.wire.hosts import PROTOCOL
from integration.hosts.kit import PhoneOf, bring_online, states, wait_host
from integration.hosts.scripted import session as scripted_session
from integration.rig.demo_agent import DemoAgent
from integration.rig.server import FARPANE, Server
from integration.rig.ssh import make_key, write_script
from integration.rig.waiting import wait


def failure(hub, name="box"):
    """Why a new attempt fails. The first may have begun before the fault was in place."""
    for _ in range(2):
        hub.call("hosts.retry", name=name)
    host = states(hub)[name]
    assert host["state"] == "offline"
    return f"{host['reason']}: {host['message']}"


def test_each_step_of_a_first_login_is_named_with_its_fix(hub, scripted, tmp_path):
    login = scripted()
    known = login.known_hosts.read_text()
    login.known_hosts.write_text("")
    login.key.rename(tmp_path / "key")
    login.farpane.unlink()
    said = hub.cli("host", "add", "box", login.destination).stdout
    assert f"is not known yet. Run `ssh {login.destination}`" in said
    assert (states(hub)["box"]["reason"], login.known_hosts.read_text()) == ("host_key", "")

    login.known_hosts.write_text(f"{login.destination} {make_key(tmp_path / 'other')}\n")
    assert failure(hub).startswith("host_key: The host key of box has changed.")

    login.known_hosts.write_text(known)
    assert (why := failure(hub)).startswith("login_failed: ")
    assert f"`ssh-copy-id {login.destination}`" in why

    (tmp_path / "key").rename(login.key)
    assert (why := failure(hub)).startswith("farpane_missing: ")
    assert "`--farpane PATH`" in why
    assert why.removeprefix("farpane_missing: ") in hub.cli("host", "list").stdout
    assert states(hub)["desk"]["state"] == "online"

    (login.server.desk.folder("my tools") / "farpane").symlink_to(FARPANE)
    hub.cli("host", "remove", "box")
    added = hub.cli("host", "add", "box", login.destination, "--farpane", "~/my tools/farpane")
    assert added.stdout == "Added box. It is online.\n"


def test_a_version_mismatch_says_which_machine_to_upgrade(hub, scripted):
    login = scripted()
    greeting = login.server.results["hosts.greet"]
    greeting["protocol"] = PROTOCOL + 1
    assert "Upgrade Farpane here" in hub.cli("host", "add", "box", login.destination).stdout
    assert states(hub)["box"]["reason"] == "version_mismatch"

    greeting["protocol"] = PROTOCOL - 1
    assert (older := failure(hub)).startswith("version_mismatch: ")
    assert "Upgrade Farpane there" in older
    # One from before `farpane rpc`.
    write_script(login.farpane, f"exec {FARPANE} unheard-of")
    assert failure(hub) == older


def test_a_stopped_farpane_is_named_and_picked_up_once_it_runs(joined, hub):
    joined.there.stop()
    try:
        wait_host(hub, "desk", state="offline")
        why = failure(hub, "desk")
    finally:
        joined.there.start()
    assert (why.startswith("farpane_stopped: "), "`farpane service install`" in why) == (True, True)
    bring_online(hub, "desk")


def test_hosts_are_managed_while_the_server_is_stopped_and_a_missing_ssh_is_named(desk):
    hub = Server(desk, {"PATH": desk.folder("nothing")})
    assert "once it is running" in hub.cli("host", "add", "box", "box.test").stdout
    assert hub.cli("host", "list").stdout.splitlines()[1].split()[:3] == ["box", "box.test", "unknown"]
    with hub:
        assert "Install OpenSSH" in wait_host(hub, "box", reason="ssh_missing")["message"]
    hub.cli("host", "remove", "BOX")
    assert "No hosts yet" in hub.cli("host", "list").stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["add", "desk", "other.test"], "already a host desk"),
        (["add", "a:b", "other.test"], "A host's name"),
        (["add", "--", "box", "-V"], "is not a destination"),
        (["remove", "attic"], "There is no host 'attic'"),
    ],
)
def test_a_wrong_command_changes_nothing(hub, words, complaint):
    done = hub.cli("host", *words, check=False)
    assert (done.returncode, complaint in done.stderr, list(states(hub))) == (1, True, ["desk"])


def test_a_noisy_login_is_passed_over_and_removing_the_host_ends_its_link(sshd, hub, scripted):
    login = scripted()
    login.profile(r"""echo Welcome; echo '{"motd": 1}'; echo oops >&2; printf '\377\033]0;title\007'""")
    login.server.results["sessions.watch"]["sessions"] = [scripted_session("a")]
    with PhoneOf(hub, "box") as phone:
        assert hub.cli("host", "add", "box", login.destination).stdout == "Added box. It is online.\n"
        wait(lambda: [each["id"] for each in phone.sessions()] == ["box:a"], "its session")
        hub.cli("host", "remove", "box")
        wait(lambda: not phone.sessions(), "its session to go")
    assert list(states(hub)) == ["desk"]
    wait(lambda: login.server.writer.closed, "the link to end")
    trail = [each["action"] for each in hub.call("audit.list")["entries"] if each["subject"] == "box"]
    assert trail[:2] == ["host.remove", "host.add"]


def test_a_machine_is_not_listed_twice_under_another_name(sshd, joined, hub, session):
    assert (
        "same Farpane as this machine"
        in hub.cli("host", "add", "me", sshd.admit("me", hub).destination).stdout
    )
    assert "`farpane host remove twin`" in hub.cli("host", "add", "twin", joined.login.destination).stdout
    assert [host["reason"] for host in states(hub).values()] == [None, "same_machine", "same_machine"]
    assert [each["id"] for each in hub.call("sessions.list")["sessions"]] == [session.id]


def test_two_machines_that_add_each_other_list_each_session_once(sshd, hub, desk, session, folder):
    panes = {None: DemoAgent(hub.desk).launch(folder=folder), "other": DemoAgent(desk).launch(folder=folder)}
    with Server(desk, sshd.env) as other:
        hub.cli("host", "add", "other", sshd.admit("other", other).destination)
        other.cli("host", "add", "hub", sshd.admit("hub", hub).destination)
        bring_online(hub, "other")
        bring_online(other, "hub")
        session.deliver("to the desk")
        with PhoneOf(hub, "other") as here, PhoneOf(other, "hub") as there:
            here.session(panes["other"]).deliver("from the hub")
            there.session(panes[None]).deliver("to the hub")
            assert [pane.prompts() for pane in panes.values()] == [["to the hub"], ["from the hub"]]

        def hosts(server, kind):
            return sorted(
                row["host"] or "" for row in server.call(f"{kind}.list")[kind] if row["project"] == folder
            )

        # The session on the hub's `desk` is not passed on to `other`.
        for server, names in [(hub, ["", "desk", "other"]), (other, ["", "hub"])]:
            assert hosts(server, "sessions") == names
            wait(lambda at=server, names=names: hosts(at, "conversations") == names, "each conversation once")
