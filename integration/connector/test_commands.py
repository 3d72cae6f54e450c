import shutil
import ssl
import subprocess
import sys
import tomllib

import httpx

from integration.rig.server import FARPANE
from integration.rig.system_stand_ins import NAME, alive
from integration.rig.tls_proxy import TlsProxy, free_port


def test_folders_are_added_listed_and_removed(machine, desk):
    shop, twin = desk.folder("shop"), desk.folder("old") / "Shop"
    twin.mkdir()
    (link := desk.root / "link").symlink_to(desk.home)
    assert "home folder" in machine.cli("connector", "add", link, status=1)
    assert "Farpane's state" in machine.cli("connector", "add", machine.home, status=1)
    assert "no folder" in machine.cli("connector", "add", shop / "missing", status=1)
    machine.cli("connector", "add", shop)
    machine.cli("connector", "add", twin)
    machine.cli("connector", "add", shop, "--network")
    rows = [line.split()[:2] for line in machine.cli("connector", "list").splitlines()[1:]]
    assert rows == [["shop", "on"], ["Shop-2", "off"]]
    machine.cli("connector", "remove", twin)
    machine.cli("connector", "remove", "SHOP")
    assert "No project" in machine.cli("connector", "remove", "shop", status=1)


def test_only_the_connector_needs_the_extra(machine):
    def run(code, *args):
        command = [sys.executable, "-c", f"import sys; sys.modules['mcp'] = None; {code}", *args]
        return subprocess.run(command, env=machine.env, capture_output=True, text=True)

    assert run("import farpane.server.methods, farpane.server.app, farpane.server.services").stderr == ""
    assert "farpane[connector]" in run("from farpane.cli import main; main()", "connector", "serve").stderr


def test_setup_serves_through_the_users_own_proxy_until_stopped(machine, desk):
    machine.stand_in("systemctl")
    port, before = free_port(), machine.config.read_text()
    with TlsProxy(desk, port) as proxy:
        setup = ("connector", "setup", "--url", f"{proxy.url}/mcp", "--port", port)
        assert "not trusted" in machine.cli(*setup, status=1)
        assert machine.config.read_text() == before
        machine.env["SSL_CERT_FILE"] = str(proxy.certificate)
        assert f"{proxy.url}/mcp" in machine.cli(*setup)

        trust = ssl.create_default_context(cafile=proxy.certificate)
        challenge = httpx.post(f"{proxy.url}/mcp", json={}, verify=trust, trust_env=False)
        assert f'resource_metadata="{proxy.url}/' in challenge.headers["www-authenticate"]
        assert "Last step: challenge" in machine.cli("connector", "status")
        assert "already running" in machine.cli("connector", "serve", status=1)
        assert f"{proxy.url}/mcp answers" in machine.cli("doctor", status=1)
    machine.cli("connector", "stop")
    assert "not running" in machine.cli("connector", "status", status=3)
    assert not list(desk.home.rglob("*.service"))


def test_funnel_takes_only_a_free_443_and_stop_closes_it(machine):
    machine.stand_in("tailscale")
    setup = ("connector", "setup", "--funnel", "--no-service", "--port", free_port())
    theirs = {"TCP": {"443": {"HTTPS": True}}}
    machine.set(serve=theirs)
    assert "already has an entry" in machine.cli(*setup, status=1)
    assert machine.state["serve"] == theirs

    machine.set(serve={}, allowed=["https"])
    assert "not allowed for this machine" in machine.cli(*setup, status=1)

    machine.set(allowed=["https", "funnel"])
    machine.cli("setup", "--tailscale")
    for _ in range(2):
        assert "Warning" not in machine.cli(*setup)
    assert machine.state["serve"]["AllowFunnel"] == {f"{NAME}:443": True}
    assert tomllib.loads(machine.config.read_text())["connector_url"] == f"https://{NAME}"
    machine.cli("connector", "stop")
    assert (list(machine.state["serve"]["TCP"]), machine.state["serve"]["AllowFunnel"]) == (["8443"], {})


def test_doctor_finds_a_funnel_left_open_and_stop_spares_other_paths_on_it(machine, desk):
    machine.stand_in("tailscale")
    site, theirs = f"{NAME}:443", {"/blog": {"Proxy": "http://127.0.0.1:3000"}}
    handlers = theirs | {"/": {"Proxy": "http://127.0.0.1:8278"}}
    entry = {"TCP": {"443": {"HTTPS": True}}, "Web": {site: {"Handlers": handlers}}}
    machine.set(serve=entry | {"AllowFunnel": {site: True}})
    machine.config.write_text(f'connector_url = "https://{NAME}"\n')
    machine.cli("connector", "add", shop := desk.folder("shop"))
    shop.rmdir()
    found = machine.cli("doctor", status=1)
    assert all(each in found for each in ("whatever takes port 8278", "connector remove shop", "sandbox"))
    machine.cli("connector", "stop")
    assert machine.state["serve"]["Web"][site]["Handlers"] == theirs


def test_setup_closes_the_earlier_funnel_only_when_the_url_changes(machine):
    machine.stand_in("tailscale", "systemctl")
    machine.cli("connector", "setup", "--funnel", "--no-service", "--port", free_port())
    setup = ("connector", "setup", "--no-check", "--url")
    machine.cli(*setup, f"https://{NAME}")
    assert machine.state["serve"]["AllowFunnel"] == {f"{NAME}:443": True}
    machine.cli("connector", "stop")

    machine.cli("connector", "setup", "--funnel", "--no-service")
    machine.cli(*setup, "https://mcp.example.com", "--no-service")
    assert machine.state["serve"]["AllowFunnel"] == {}


def test_the_walk_through_ends_with_a_launchd_service_behind_funnel(machine):
    machine.stand_in("tailscale", "launchctl")
    terminal = machine.terminal(f"{FARPANE} connector setup --port {free_port()}")
    terminal.wait_text("Choose [1]")
    terminal.keys("Enter")
    terminal.wait_text("status 0")
    assert f"running, at https://{NAME}/mcp" in machine.cli("connector", "status")


def test_ngrok_runs_as_a_second_service(machine, desk):
    machine.stand_in("systemctl")
    port = free_port()
    with TlsProxy(desk, port) as proxy:
        machine.env["SSL_CERT_FILE"] = str(proxy.certificate)
        setup = ("connector", "setup", "--ngrok", f"localhost:{proxy.port}", "--port", port)
        assert "not installed" in machine.cli(*setup, status=1)
        asked = desk.home / "asked"
        machine.script(
            "ngrok", f'[ "$1" = config ] || {{ echo "$@" > ~/asked; exec {shutil.which("sleep")} 600; }}'
        )
        machine.cli(*setup)
        machine.cli("connector", "setup", "--url", proxy.url)
    assert asked.read_text().startswith(f"http 127.0.0.1:{port} --url={proxy.url} ")
    assert alive(machine.state) and alive(machine.state["ngrok"])
    machine.cli("connector", "stop")
    assert not alive(machine.state) and not alive(machine.state["ngrok"])


def test_addresses_that_are_unreachable_warn_and_unsafe_ones_are_refused(machine):
    setup = ("connector", "setup", "--no-check", "--no-service", "--port", free_port(), "--url")
    assert "only to port 443" in machine.cli(*setup, "https://mcp.example.com:8443")
    assert "tailnet-only" in machine.cli(*setup, f"https://{NAME}")
    assert "not HTTPS" in machine.cli("connector", "serve", "--base-url", "http://mcp.example.com", status=1)
    assert "the app's" in machine.cli("connector", "serve", "--port", machine.port, status=1)


def test_stop_ends_a_connector_in_the_foreground(connector, machine):
    machine.env["FARPANE_HOME"] = str(connector.home)
    machine.cli("connector", "stop")
    assert connector.process.wait() == 0
