import threading

import pytest
from playwright.sync_api import expect

from integration.rig.messages_api import gate, text, tool


def expect_once(pane, phone, *messages):
    expect(phone.said).to_have_text(list(messages))
    expect(phone.bubbles).to_have_count(0)
    assert pane.prompts() == list(messages)


@pytest.mark.parametrize("lost", ["request", "response"])
def test_a_message_arrives_once_across_a_loss_and_a_reload(pane, phone, proxy, lost):
    proxy.stall(requests=lost == "request")
    phone.send("only once")
    expect(phone.bubbles).to_contain_text("only once")
    if lost == "response":
        pane.wait(pane.prompts, "the message")
    phone.page.reload()
    expect_once(pane, phone, "only once")
    assert len({params["id"] for params in phone.sent("message.send")}) == 1


def test_messages_written_offline_can_be_changed_and_go_in_order(pane, phone, proxy):
    proxy.cut()
    expect(phone.connection).to_be_visible()
    for message in "first", "never mind", "secnod":
        phone.send(message)
    expect(phone.bubbles).to_contain_text(["Waiting for a connection"] * 3)
    phone.bubbles.nth(1).get_by_role("button", name="Cancel").tap()
    phone.bubbles.last.get_by_role("button", name="Edit").tap()
    phone.composer.fill("second")
    phone.tap("Save")
    proxy.mend()
    expect_once(pane, phone, "first", "second")


def test_a_message_waits_for_a_dialog_and_can_be_edited_or_cancelled(claude, pane, phone):
    claude.api.script("make a file", [tool("Bash", command="touch a.txt")])
    phone.send("make a file")
    phone.tap("Lower the sheet")
    phone.send("no, stop")
    expect(phone.bubbles).to_contain_text("Queued")
    phone.tap("Cancel")
    expect(phone.bubbles).to_have_count(0)

    phone.send("use mkdri")
    expect(phone.bubbles).to_contain_text("Queued")
    phone.composer.fill("a draft")
    phone.tap("Edit")
    expect(phone.composer).to_have_value("use mkdri")
    phone.composer.fill("use mkdir")
    phone.tap("Save")
    expect(phone.bubbles).to_contain_text("use mkdir")
    expect(phone.composer).to_have_value("a draft")

    phone.tap("Raise the sheet")
    phone.answer("No")
    expect_once(pane, phone, "make a file", "use mkdir")
    assert not (pane.cwd / "a.txt").exists()


def test_a_dialog_does_not_take_the_keyboard_from_a_half_written_message(claude, pane, phone):
    claude.api.script("make a file", [tool("Bash", command="touch a.txt")])
    phone.composer.fill("I was just")
    pane.send("make a file")
    expect(phone.button("Raise the sheet")).to_be_visible()
    expect(phone.composer).to_be_focused()


def test_a_message_to_a_session_that_ended_stays_within_reach(demo_agent, phone):
    pane = demo_agent.launch()
    pane.send("run the tests")
    phone.open()
    phone.tap("Lower the sheet")
    phone.send("touch marker")
    expect(phone.bubbles).to_contain_text("Queued")
    pane.keys("C-d")
    expect(phone.bubbles).to_contain_text("Not delivered")

    phone.tap("Back")
    expect(phone.page.get_by_role("region", name="Undelivered")).to_contain_text("touch marker")
    phone.context.grant_permissions(["clipboard-read"])
    phone.tap("Copy")
    assert phone.page.evaluate("navigator.clipboard.readText()") == "touch marker"
    phone.tap("Dismiss")
    expect(phone.bubbles).to_have_count(0)


@pytest.mark.parametrize("size", [300_000, 1_100_000])
def test_a_message_over_the_limit_is_refused_and_keeps_its_text(demo_agent, phone, size):
    demo_agent.launch()
    phone.open()
    phone.send("words " * (size // 6))
    expect(phone.bubbles.get_by_role("status")).to_contain_text("Not sent")
    phone.page.reload()
    expect(phone.bubbles.get_by_role("status")).to_contain_text("Not sent")
    assert len(phone.bubbles.locator(".text").text_content()) > size - 6


def test_a_message_that_may_have_arrived_is_retried_only_after_a_warning(claude, pane, phone):
    finish = threading.Event()
    claude.api.script("think hard", [gate(finish), text("Thought.")])
    phone.send("think hard")
    expect(phone.said).to_have_count(1)
    phone.send("and then this")
    expect(phone.bubbles).to_contain_text("queue")
    # The person at the desk takes it back out of the agent's queue, and deletes it.
    pane.keys("Up")
    pane.wait_text("❯\xa0and then this")
    pane.keys("C-u")
    pane.wait_gone("and then this")
    finish.set()

    expect(phone.bubbles).to_contain_text("May not have arrived")
    phone.tap("Retry")
    expect(phone.bubbles).to_contain_text("the agent will get it twice")
    assert phone.sent("message.retry") == []
    phone.tap("Retry anyway")
    expect_once(pane, phone, "think hard", "and then this")


def test_stop_hands_an_unstarted_message_back(claude, pane, phone):
    claude.api.script("think hard", [gate(threading.Event())])
    phone.send("think hard")
    expect(phone.said).to_have_text(["think hard"])
    phone.tap("Stop")
    expect(phone.composer).to_have_value("think hard")


def test_drafts_are_kept_for_each_session_across_a_reload(demo_agent, phone):
    for project in "shop", "blog":
        demo_agent.launch(folder=project)
        phone.open(project)
        expect(phone.composer).to_have_value("")
        phone.composer.fill(f"for the {project}")
        phone.tap("Back")
    phone.page.reload()
    phone.open("shop")
    expect(phone.composer).to_have_value("for the shop")


def test_enter_is_a_new_line_on_a_phone(demo_agent, phone):
    demo_agent.launch()
    phone.open()
    phone.composer.press_sequentially("one\ntwo")
    expect(phone.composer).to_have_value("one\ntwo")
    assert phone.sent("message.send") == []


def test_enter_sends_at_a_desk_unless_it_ends_a_composition(demo_agent, new_phone, server):
    pane = demo_agent.launch()
    laptop = new_phone(is_mobile=False, has_touch=False)
    laptop.visit(server.pair_url())
    laptop.row("shop").click()
    laptop.composer.fill("こんにちは")
    laptop.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    laptop.composer.dispatch_event("compositionend")
    laptop.composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    assert laptop.sent("message.send") == []
    laptop.composer.press("Enter")
    expect_once(pane, laptop, "こんにちは")
