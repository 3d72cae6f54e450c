import json
import re

import pytest

from integration.rig.remote import Remote
from integration.rig.server import FARPANE


@pytest.fixture
def pane(machine, server, demo_agent):
    machine.env["FARPANE_HOME"] = str(server.home)
    pane = demo_agent.launch()
    with Remote(server) as phone:
        phone.session(pane).wait_status("idle")
    return pane


def test_a_script_drives_a_turn_and_answers_only_the_dialog_that_it_names(machine, server, pane):
    cli = machine.cli
    assert json.loads(cli("ls", "--json")) == server.call("sessions.list")
    assert cli("ls").splitlines()[1].split()[1:5] == ["idle", "claude", pane.id, "shop"]
    assert "no dialog" in cli("answer", "shop", status=1)
    assert cli("wait", "shop", "--for", "blocked", "--timeout", 0, status=124) == "timeout\n"

    for _ in range(2):
        cli("send", pane.id, "-", "--id", "once", stdin="\ufeffrun the tests\r\n")
    assert cli("wait", "SHOP", status=3) == "blocked\n"
    shown = cli("answer", "shop")
    assert "pytest" in shown
    dialog = re.search(r"--dialog (\S+)", shown)[1]
    assert "Nothing was pressed" in cli("answer", "shop", 1, status=2, stdin="y\n")
    assert "Nothing was pressed" in cli("answer", "shop", 1, "--dialog", "another", status=1)
    assert "Their ids are" in cli("answer", "shop", 9, "--dialog", dialog, status=1)
    assert "Do you want to proceed?" in pane.screen()

    assert cli("answer", "shop", "yes", "--dialog", dialog) == "Answered: Yes\n"
    assert cli("wait", "shop") == "idle\n"
    assert pane.prompts() == ["run the tests"]
    assert re.match(r"> run the tests\n.*\* Bash ", cli("tail", "shop"), re.S)
    assert "> run" not in cli("tail", "shop", "-n", 1)


def test_a_person_sees_the_dialog_first_and_tail_follows_to_the_end(machine, pane):
    following = machine.terminal(f"{FARPANE} tail -f shop")
    pane.send("run the tests")
    following.wait_text("> run the tests")
    machine.cli("wait", "shop", "--for", "blocked")
    asking = machine.terminal(f"{FARPANE} answer shop 1")
    asking.wait_text("Choose “Yes”?")
    assert "pytest" in asking.screen()
    asking.type("y\n")
    asking.wait_text("status 0")
    pane.wait_text("Worked for")
    pane.close()
    following.wait_text("status 0")
    assert following.screen().count("* Bash") == 1
