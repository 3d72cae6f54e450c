import json
import shlex
import shutil
import subprocess
import sys

import psutil
import pytest

from farpane.hosting.service import Service
from farpane.hosting.systemd import Systemd
from integration.rig.server import Server


@pytest.mark.parametrize("manager", [("systemctl", "journalctl"), ("launchctl",)], ids=["systemd", "launchd"])
def test_agents_outlive_the_service_that_started_them(machine, desk, manager):
    machine.stand_in(*manager)
    machine.set(disabled=True)  # as after `launchctl disable`
    machine.script("claude", f"exec {shlex.quote(sys.executable)} -m farpane.demo.agent")
    (desk.home / ".profile").write_text("PATH=$HOME/bin\n")
    machine.env |= {"CLAUDE_CONFIG_DIR": str(desk.home / ".claude"), "ANTHROPIC_API_KEY": "dummy-key"}
    assert "not installed" in machine.cli("service", "status", status=3)
    file = machine.cli("service", "install").partition("from ")[2].partition(".\n")[0]
    assert "dummy-key" not in (desk.home / file).read_text()
    assert f"running, at http://127.0.0.1:{machine.port}" in machine.cli("service", "status")

    session = machine.cli("start", "claude", "-C", desk.folder("shop")).strip()
    agent = psutil.Process(int(desk.tmux("display-message", "-p", "#{pane_pid}")))
    first = machine.state["pid"]
    machine.cli("service", "install")
    assert machine.state["pid"] != first
    assert machine.state["spare"]
    assert [each["id"] for each in json.loads(machine.cli("ls", "--json"))["sessions"]] == [session]
    assert "code" not in machine.cli("service", "logs")

    machine.cli("service", "uninstall")
    assert not (desk.home / file).exists()
    assert "not running" in machine.cli("ls", status=1)
    assert agent.status() != psutil.STATUS_ZOMBIE


def test_it_refuses_without_a_manager_or_beside_a_running_server(machine, desk):
    assert "neither systemd nor launchd" in machine.cli("service", "install", status=1)
    machine.stand_in("systemctl")
    with Server(desk, {"FARPANE_HOME": machine.home}):
        assert "already running" in machine.cli("service", "install", status=1)
    assert machine.state == {}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_reads_the_unit_without_complaint(desk):
    program = desk.folder("a b%h $x") / "python"
    program.symlink_to(sys.executable)
    service = Service("farpane", "Farpane", [str(program), "serve"], {"A": 'b "c" \\ %z é\n'})
    unit = desk.home / "farpane.service"
    unit.write_bytes(Systemd(service).definition())
    verify = ["systemd-analyze", "--user", "--generators=no", "--man=no", "verify", unit]
    done = subprocess.run(verify, env=desk.env, capture_output=True, text=True)
    assert (done.returncode, "farpane" in done.stderr) == (0, False), done.stderr
