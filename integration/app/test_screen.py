from playwright.sync_api import expect

from integration.rig.waiting import wait


def screen(phone):
    return phone.page.get_by_role("region", name="Screen")


def type_line(phone, text):
    phone.page.get_by_role("textbox", name="Text to type").fill(text)
    phone.tap("Type")


def test_the_screen_is_live_in_colour_and_takes_keys_without_resizing_the_pane(pane, phone):
    size = pane.format("#{pane_width}x#{pane_height}")
    phone.page.get_by_role("link", name="Show the screen").tap()
    expect(screen(phone)).to_contain_text("manual mode on")
    expect(screen(phone).locator("[style*=color]").first).to_be_visible()
    overflows = "(screen) => screen.scrollWidth > screen.clientWidth"
    assert not screen(phone).evaluate(overflows)
    phone.tap("Actual size")
    assert screen(phone).evaluate(overflows)

    type_line(phone, "hello from the keys")
    expect(screen(phone)).to_contain_text("hello from the keys")
    assert pane.prompts() == []
    phone.tap("Enter")
    expect(screen(phone)).to_contain_text("Done.")
    assert pane.wait(pane.prompts, "the message") == ["hello from the keys"]
    assert pane.format("#{pane_width}x#{pane_height}") == size


def test_the_screen_is_watched_only_while_it_can_be_seen(demo_agent, phone):
    def watches():
        return len(phone.sent("screen.watch")) - len(phone.sent("screen.unwatch"))

    demo_agent.launch()
    phone.open()
    assert watches() == 0
    phone.page.get_by_role("link", name="Screen", exact=True).tap()
    wait(lambda: watches() == 1)
    phone.set_hidden(True)
    wait(lambda: watches() == 0)
    phone.set_hidden(False)
    wait(lambda: watches() == 1)
    phone.tap("Back")
    wait(lambda: watches() == 0)


def test_an_unknown_dialog_needs_you_and_is_answered_with_keys(demo_agent, phone):
    demo_agent.launch("--menu-on", "deploy").send("deploy")
    expect(phone.page.get_by_role("region", name="Needs you")).to_contain_text("shop")
    phone.open()
    expect(screen(phone)).to_contain_text("<<< north >>>")
    phone.answer("Down")
    expect(screen(phone)).to_contain_text("<<< east >>>")
    phone.answer("Enter")
    expect(phone.replies).to_have_text(["You chose east."])


def test_a_session_with_no_transcript_says_so_and_leads_to_its_screen(demo_agent, phone):
    demo_agent.launch().send("the neighbour's words")
    phone.open()
    expect(phone.replies).to_have_count(1)
    phone.tap("Back")
    demo_agent.launch(folder="blog")
    phone.open("blog")
    expect(phone.thread).to_contain_text("no transcript yet")
    expect(phone.said).to_have_count(0)
    phone.thread.get_by_role("link", name="Show the screen").tap()
    expect(screen(phone)).to_contain_text("❯")


def test_a_typed_secret_is_stored_nowhere(demo_agent, phone, server):
    demo_agent.launch("--secret-on", "deploy").send("deploy")
    phone.open()
    expect(screen(phone)).to_contain_text("Password:")
    type_line(phone, "dummy-pass")
    phone.answer("Enter")
    expect(phone.replies).to_have_text(["Got a password of 10 characters."])
    phone.set_hidden(True)
    assert "dummy-pass" not in phone.stored() + phone.composer.input_value() + server.log()
    assert not [
        path for path in server.home.rglob("*") if path.is_file() and b"dummy-pass" in path.read_bytes()
    ]
