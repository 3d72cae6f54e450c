def test_a_menu_that_cannot_be_read_and_that_no_file_reports_is_pushed(demo_agent, remote, inbox):
    pane = demo_agent.launch("--menu-on", "deploy")
    session = remote.session(pane)
    pane.send("deploy")
    assert session.dialog()["kind"] == "unknown"
    assert inbox.wait(1).title == "shop needs you"
