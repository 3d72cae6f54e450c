import json

import pytest

from integration.rig.remote import Remote
from integration.rig.server import Refused, Server, request
from integration.rig.waiting import wait


def ids(server):
    return {device["name"]: device["id"] for device in server.call("devices.list")["devices"]}


def summary(entries):
    return [(entry["device"], entry["action"], entry["subject"], entry["outcome"]) for entry in entries]


def test_a_renamed_device_stays_connected_until_another_revokes_it(server, cookie):
    browser = ids(server)["browser"]
    with server.connect(cookie) as phone:
        server.cli("devices", "rename", "BROWSER", "my phone")
        for name, reason in ("RIG", "name_taken"), ("Command Line", "bad_name"), ("a\nb", "bad_name"):
            with pytest.raises(Refused, match=reason):
                phone.call("device.rename", device=browser, name=name)
        assert ids(server)["my phone"] == browser
        server.call("device.revoke", device=browser)
        assert wait(lambda: phone.close_code) == 4401
    assert summary(server.call("audit.list", limit=2)["entries"]) == [
        ("rig", "device.revoke", "my phone", "ok"),
        ("my phone", "device.rename", "my phone", "bad_name"),
    ]
    with pytest.raises(Refused, match="unknown_device"):
        server.call("device.revoke", device=browser)


def test_a_request_begun_before_a_revocation_is_refused_when_it_ends(server):
    def slowly():
        yield b" "
        server.cli("devices", "revoke", "rig")
        yield json.dumps(request("ping", {})).encode()

    assert (
        server.http.post(f"{server.url}/rpc", content=slowly(), headers=server.authorization).status_code
        == 401
    )


def test_the_trail_has_each_write_and_pairing_and_nothing_that_was_said(server, demo_agent, stranger, cookie):
    stranger.post("/pair", json={"code": "private"})
    with Remote(server) as phone:
        session = phone.session(demo_agent.launch())
        session.wait_status("idle")
        session.call("screen.type", text="private")
        session.send("private")
        address = f"/uploads?session={session.id}&name=private.txt"
        stranger.post(address, content=b"private", headers=server.authorization).raise_for_status()
        with pytest.raises(Refused):
            phone.call("session.stop", session="private")
    server.stop()

    entries = [json.loads(line) for line in server.cli("audit", "--json").stdout.splitlines()]
    assert summary(entries) == [
        ("command line", "token.create", "rig", "ok"),
        ("command line", "pair.invite", None, "ok"),
        ("browser", "pair", None, "ok"),
        (None, "pair", None, "bad_code"),
        ("rig", "screen.type", "shop", "ok"),
        ("rig", "message.send", "shop", "ok"),
        ("rig", "upload", "shop", "ok"),
        ("rig", "session.stop", None, "unknown_session"),
    ]
    assert {entry["session"] for entry in entries} == {None, session.id}
    assert "private" not in json.dumps(entries)
    _, last = server.cli("audit", "-n", 1).stdout.splitlines()
    assert last.split()[2:] == ["rig", "session.stop", "-", "-", "unknown_session"]


def test_a_tailscale_login_is_needed_as_well_as_a_device(desk):
    server = Server(desk)
    (server.home / "config.toml").write_text('tailscale_logins = ["me@example.com"]')
    me, other = ({"Tailscale-User-Login": f"{name}@example.com"} for name in ("me", "other"))

    def reason(path, headers):
        answer = server.http.post(server.url + path, json=request("ping", {}), headers=headers)
        return answer.json().get("reason")

    with server:
        assert reason("/rpc", me | server.authorization) is None
        assert reason("/rpc", me) == "unpaired"
        for path in "/rpc", "/pair", "/passkey/challenge":
            assert reason(path, server.authorization) == "no_tailscale_login"
            assert reason(path, other | server.authorization) == "bad_tailscale_login"
        assert server.http.get(f"{server.url}/health").is_success
