import json
import re
import ssl
import tomllib

import httpx
import pytest
from websockets.sync.client import connect

from integration.rig.server import FARPANE, request
from integration.rig.system_stand_ins import NAME
from integration.rig.tls_proxy import TlsProxy, free_port


def settings(machine):
    return tomllib.loads(machine.config.read_text())


def entry(port, target):
    return {"TCP": {port: {"HTTPS": True}}, "Web": {f"{NAME}:{port}": {"Handlers": {"/": {"Proxy": target}}}}}


def test_one_command_leads_to_a_phone_paired_over_tls(machine, desk):
    machine.stand_in("systemctl")
    with TlsProxy(desk, machine.port) as proxy:
        assert "not trusted" in machine.cli("setup", "--url", proxy.url, status=1)
        machine.env["SSL_CERT_FILE"] = str(proxy.certificate)
        shown = machine.cli("setup", "--url", f"{proxy.url.upper()}/", "--service")
        assert "█" in shown
        assert f"open {proxy.url}/" in shown

        trust = ssl.create_default_context(cafile=proxy.certificate)
        code = re.search(r"type (\S+)", shown)[1]
        paired = httpx.post(f"{proxy.url}/pair", json={"code": code}, verify=trust, trust_env=False)
        cookie = paired.headers["set-cookie"]
        assert "secure" in cookie.lower()
        how = {"ssl": trust, "origin": proxy.url, "additional_headers": {"Cookie": cookie.partition(";")[0]}}
        with connect(f"wss://localhost:{proxy.port}/rpc", proxy=None, **how) as socket:
            socket.send(json.dumps(request("sessions.list", {})))
            assert json.loads(socket.recv())["result"]["sessions"] == []

        machine.script("claude", "echo '1.0.0 (Claude Code)'")
        found = machine.cli("doctor")
        assert f"{proxy.url} leads to Farpane" in found
        assert "`claude update`" in found
        assert "has notifications off" in found
    assert re.search(r"FAIL +URL .*Start its proxy", machine.cli("doctor", status=1))


def test_serve_gets_a_free_private_port_and_a_rerun_reuses_it(machine):
    machine.stand_in("tailscale")
    # Funnel already shows this very port to the internet, and a foreground `serve` holds the next.
    theirs = entry("8443", f"http://127.0.0.1:{machine.port}") | {"AllowFunnel": {f"{NAME}:8443": True}}
    machine.set(serve=theirs | {"Foreground": {"a1": entry("8444", "http://127.0.0.1:3000")}})
    machine.cli("setup", "--tailscale", "--login", "me@example.com")
    served, saved = machine.state["serve"], settings(machine)
    assert (saved["public_url"], saved["tailscale_logins"]) == (f"https://{NAME}:8445", ["me@example.com"])
    assert served["AllowFunnel"] == theirs["AllowFunnel"]
    assert set(served["TCP"]) == {"8443", "8445"}

    machine.cli("setup", "--tailscale")
    for port in (443, 8443, 8444):
        assert "Choose another" in machine.cli("setup", "--tailscale", "--https-port", port, status=1)
    assert (machine.state["serve"], settings(machine)) == (served, saved)
    foreground = entry("443", f"http://127.0.0.1:{machine.port}") | {"AllowFunnel": {f"{NAME}:443": True}}
    machine.set(serve=served | {"Foreground": {"b2": foreground}})
    assert "--https=443 off` and `tailscale funnel --https=8443 off" in machine.cli("doctor", status=1)

    assert "no notifications" in machine.cli("setup", "--lan")
    assert settings(machine) == {"port": machine.port, "host": "0.0.0.0"}


@pytest.mark.parametrize(
    ("facts", "next_step"),
    [
        (None, "tailscale.com/download"),
        ({"status": {"BackendState": "NeedsLogin"}}, "tailscale up"),
        ({"status": {"CertDomains": None}}, "HTTPS certificates"),
        ({"denied": True}, "--operator"),
        ({"no_bus": True}, "wsl.conf"),
        ({"failing": "restart"}, "Failed to connect"),
    ],
)
def test_a_failure_names_the_next_step_and_leaves_nothing_behind(machine, facts, next_step):
    machine.stand_in("systemctl", *["tailscale"] * bool(facts))
    machine.set(**facts or {})
    before = machine.config.read_bytes()
    assert next_step in machine.cli("setup", "--tailscale", "--service", status=1)
    assert machine.config.read_bytes() == before
    assert not machine.state.get("serve", {}).get("TCP")
    assert not list(machine.desk.home.glob(".config/systemd/user/*"))


def test_doctor_finds_a_damaged_state_file(machine):
    (machine.home / "state.db").write_text("not a database" * 100)
    assert re.search(r"FAIL +state .*aside", machine.cli("doctor", status=1))


def test_a_url_that_leads_nowhere_is_saved_only_on_request(machine):
    url = f"https://localhost:{free_port()}"
    assert "does not answer" in machine.cli("setup", "--url", url, status=1)
    assert "public_url" not in settings(machine)
    machine.cli("setup", "--url", url, "--no-check")
    assert settings(machine)["public_url"] == url


def test_it_asks_in_a_terminal_and_never_elsewhere(machine):
    machine.stand_in("tailscale", "systemctl")
    assert "Give one of" in machine.cli("setup", status=2)
    terminal = machine.terminal(f"{FARPANE} setup")
    terminal.wait_text("Choose [1]")
    terminal.keys("Enter")
    terminal.wait_text("as a service?")
    terminal.type("n\n")
    terminal.wait_text("status 0")
    assert f"https://{NAME}:8443/" in terminal.screen()
    assert "pid" not in machine.state
