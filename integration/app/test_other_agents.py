import threading

import pytest
from playwright.sync_api import expect

from integration.rig import herdr_guest
from integration.rig.herdr_desk import HerdrDesk
from integration.rig.responses_api import gate


@pytest.fixture
def desk():
    with HerdrDesk() as desk:
        yield desk


def test_a_codex_conversation_is_found_on_request_and_a_message_cuts_into_its_turn(codex, phone, server):
    server.stop()
    for words in "alpha", "beta":
        pane = codex.launch(backend="tmux")
        pane.send(words)
        pane.wait(lambda pane=pane: pane.title().startswith(codex.api.title), "its name")
    server.start()
    expect(phone.page.get_by_role("region", name="Idle").get_by_role("link")).to_have_count(2)
    phone.row("shop").first.tap()
    expect(phone.button("Find the conversation")).to_be_visible()
    phone.audit()
    phone.tap("Find the conversation")
    expect(phone.said).to_have_count(1)

    codex.api.script("slow", [gate(finish := threading.Event())])
    phone.send("slow")
    expect(phone.button("Stop")).to_be_visible()
    phone.send("cut in")
    expect(phone.button("Send now")).to_be_visible()
    phone.audit()
    phone.tap("Send now")
    expect(phone.said.last).to_have_text("cut in")
    finish.set()


def test_an_agent_that_cannot_be_read_leads_to_its_screen(desk, phone):
    herdr_guest.launch(desk)
    phone.page.get_by_role("region", name="Idle").get_by_role("link").tap()
    expect(phone.page.get_by_text("Farpane cannot read")).to_be_visible()
    phone.audit()
    expect(phone.composer).to_be_hidden()
    phone.follow("Show the screen")
    expect(phone.button("Enter")).to_be_enabled()
