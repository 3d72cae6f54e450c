"""The demo agent from the desk. Other tests lean on its faults, so each is shown to be real."""

from integration.rig.claude import COMPOSER


def test_a_late_reader_still_records_a_long_message_once(demo_agent):
    pane = demo_agent.launch("--input-delay", 300, "--status-rows", 8)
    message = "\n".join(f"line {n} 日本語" for n in range(200))
    pane.send(message)
    pane.wait_text("Worked for")
    assert pane.prompts() == [message]
    assert "status line 8" in pane.screen()


def test_a_pasted_images_path_becomes_a_chip(demo_agent):
    pane = demo_agent.launch()
    pane.paste("/photos/a.png")
    pane.wait_text("[Image #1]")
    assert "a.png" not in pane.screen()


def test_no_with_a_reason_continues_and_plain_no_ends_the_turn(demo_agent):
    pane = demo_agent.launch()
    pane.send("run the tests")
    pane.wait_text("Do you want to proceed?")
    assert pane.status_file()["waitingFor"] == "permission prompt"
    pane.keys("Up", "Tab")
    pane.send("use tox")
    pane.wait_text("Worked for")
    assert [record["userFeedback"] for record in pane.records() if "userFeedback" in record] == ["use tox"]
    pane.send("edit the cart")
    pane.wait_text("make this edit")
    pane.keys("3")
    pane.wait_text("Interrupted")
    pane.wait_status("idle")


def test_a_question_takes_free_text(demo_agent):
    pane = demo_agent.launch()
    pane.send("ask me")
    pane.wait_text("Type something else")
    pane.keys("3")
    pane.send("2 Redis nodes")
    pane.wait_text("→ 2 Redis nodes")


def test_a_message_sent_mid_turn_is_queued_and_esc_starts_it(demo_agent):
    pane = demo_agent.launch()
    pane.send("go slowly")
    pane.wait_text("Checked module 1 ")
    pane.send("hello")
    pane.wait_text("Queued")
    pane.keys("Escape")
    pane.wait_text("Worked for")
    assert pane.prompts() == ["go slowly", "hello"]
    assert [record["operation"] for record in pane.records() if "operation" in record] == [
        "enqueue",
        "dequeue",
    ]


def test_a_deaf_dialog_stays_open(demo_agent):
    pane = demo_agent.launch("--story", "shop", "--ignore-dialog-keys", ready=False)
    pane.wait_text("Do you want to proceed?")
    pane.keys("1")
    pane.paste("drawn after the digit")
    pane.wait_text("drawn after the digit")
    assert pane.status_file()["status"] == "waiting"


def test_the_strange_menu_and_the_password_leave_no_trace_in_its_files(demo_agent):
    pane = demo_agent.launch("--menu-on", "deploy", "--secret-on", "sudo")
    pane.send("deploy")
    pane.wait_text("Choose a region")
    assert pane.status_file()["status"] == "busy"
    pane.keys("Down", "Enter")
    pane.wait_text("You chose east.")
    pane.send("sudo")
    pane.wait_text("Password:")
    pane.type("dummy-pass\r")
    pane.wait_text("10 characters")
    assert "dummy-pass" not in pane.screen() + pane.transcript().read_text()


def test_there_is_no_status_file_before_trust_or_after_exit(demo_agent):
    pane = demo_agent.launch("--trust-after", 0.1, ready=False)
    pane.wait_text("❯ No, exit")
    assert not demo_agent.config_dir.exists()
    pane.keys("Down", "Enter")
    pane.wait_status("idle")
    pane.send("/exit")
    pane.wait_gone(COMPOSER)
    assert list(demo_agent.config_dir.glob("sessions/*")) == []
