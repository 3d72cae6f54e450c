"""The app paired with a hub, which reaches the machine `desk` through a real sshd."""

import re

import pytest
from playwright.sync_api import expect

from integration.app.test_messages import expect_once
from integration.rig.claude import Claude
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.messages_api import text, tool
from integration.rig.server import Server
from integration.rig.ssh import Sshd
from integration.rig.waiting import wait
from integration.sessions.test_starting import install

NOTIFY = """async (tags) => {
    const registration = await navigator.serviceWorker.ready;
    for (const tag of tags) await registration.showNotification(tag, { tag });
}"""
NOTIFIED = """async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({ tag }) => tag);
}"""


@pytest.fixture
def sshd():
    with Sshd() as sshd:
        yield sshd


@pytest.fixture
def server(desk, sshd):
    with Server(desk, sshd.env) as hub:
        yield hub


@pytest.fixture
def far():
    with Desk() as far:
        yield far


@pytest.fixture
def claude(far):
    with Claude(far) as claude:
        yield claude


@pytest.fixture
def link(far, server, sshd):
    with Server(far) as there:
        login = sshd.admit("desk", there)
        server.cli("host", "add", "desk", login.destination)
        yield login.link


@pytest.fixture
def absence(phone):
    return phone.page.locator(".absence")


@pytest.fixture
def cut(link, phone):
    def cut():
        link.cut()
        expect(
            phone.page.get_by_text(re.compile("desk (is offline$|could not be reached,)")).first
        ).to_be_visible()

    return cut


@pytest.fixture
def mend(absence, link, server):
    def mend():
        link.mend()
        wait(lambda: server.call("hosts.retry")["hosts"][0]["state"] == "online", "desk to be online")
        expect(absence).to_be_hidden()

    return mend


def test_the_core_loop_holds_when_the_link_breaks_under_an_answer(claude, cut, link, mend, phone):
    touch_a, touch_b = ([tool("Bash", command=f"touch {name}")] for name in ("a.txt", "b.txt"))
    claude.api.script("make two files", touch_a, touch_b, [text("Made **both**.")])
    pane = claude.launch("shop")
    phone.open("shop", "desk")
    expect(phone.page.locator(".page-header .machine")).to_have_text("desk")
    phone.send("make two files")
    expect(phone.sheet).to_contain_text("touch a.txt")
    expect(phone.sheet.locator(".machine")).to_have_text("desk")
    phone.audit()

    link.stall()
    phone.answer("Yes")
    wait(lambda: phone.sent("dialog.answer"), "the answer to leave")
    cut()
    expect(phone.sheet).to_be_hidden()
    phone.toast.tap()
    expect(phone.said).to_have_text(["make two files"])
    mend()
    expect(phone.option("Yes")).to_be_enabled()
    expect(phone.sheet).to_contain_text("touch a.txt")
    assert not (pane.cwd / "a.txt").exists()

    link.stall(requests=False)
    phone.answer("Yes")
    pane.wait((pane.cwd / "a.txt").exists, "the first file")
    cut()
    expect(phone.toast).to_contain_text("not known whether your answer arrived")
    mend()
    expect(phone.sheet).to_contain_text("touch b.txt")
    expect(phone.option("Yes")).to_be_enabled()
    assert len(phone.sent("dialog.answer")) == 2
    assert not (pane.cwd / "b.txt").exists()

    phone.answer("Yes")
    expect(phone.replies.locator("strong")).to_have_text("both")
    assert (pane.cwd / "b.txt").exists()
    pane.send("back at my desk")
    expect_once(pane, phone, "make two files", "back at my desk")


def test_messages_arrive_once_and_in_order_when_the_link_breaks_under_them(cut, far, link, mend, phone):
    pane = DemoAgent(far).launch()
    phone.open("shop", "desk")
    link.stall()
    phone.send("one")
    phone.send("never mind")
    phone.send("two")
    cut()
    phone.page.reload()
    expect(phone.bubbles).to_contain_text(["Waiting for desk"] * 3)
    phone.bubbles.nth(1).get_by_role("button", name="Cancel").tap()
    mend()
    expect_once(pane, phone, "one", "two")

    pane.wait_status("idle")
    link.stall(requests=False)
    phone.send("three")
    pane.wait(lambda: "three" in pane.prompts(), "the message")
    cut()
    phone.send("four")
    expect(phone.bubbles).to_contain_text(["Waiting for desk"] * 2)
    mend()
    expect_once(pane, phone, "one", "two", "three", "four")


def test_twin_projects_are_told_apart_and_an_offline_machine_is_not_shown_as_live(
    absence, cut, demo_agent, far, mend, phone, server
):
    for agent in demo_agent, DemoAgent(far):
        agent.launch().send("run the tests")
    expect(phone.page.get_by_role("region", name="Needs you").get_by_role("link")).to_have_count(2)
    for session in server.call("sessions.list")["sessions"]:
        server.call("message.send", session=session["id"], id="same", text=f"for {session['host'] or 'hub'}")
    phone.open("shop", "hub")
    expect(phone.bubbles).to_contain_text(["for hub"])
    expect(phone.page.locator(".caller")).to_contain_text("desk shop needs you")
    phone.tap("Needs you desk shop")
    expect(phone.bubbles).to_contain_text(["for desk"])
    phone.tap("Back")

    cut()
    offline = phone.page.get_by_role("region", name="desk, offline")
    expect(offline.get_by_role("link")).to_contain_text("as of")
    expect(absence).to_contain_text("Last heard")
    expect(phone.page.get_by_role("heading", level=2)).to_have_text(["Needs you"])
    phone.audit()
    phone.tap("Try again")
    expect(phone.toast).to_have_text("desk is still offline.")

    phone.context.grant_permissions(["notifications"])
    phone.page.evaluate(NOTIFY, ["desk:", "desk:gone"])
    wait(lambda: "desk:" in phone.page.evaluate(NOTIFIED), "the notification")
    phone.set_hidden(True)
    phone.set_hidden(False)
    wait(lambda: phone.page.evaluate(NOTIFIED) == ["desk:"], "only the stale one to close")

    phone.follow("History")
    projects = phone.page.locator(".project .machine")
    expect(phone.page.get_by_text("desk could not be reached")).to_be_visible()
    expect(projects).to_have_text(["hub"])
    mend()
    expect(projects).to_have_count(2)
    wait(lambda: not phone.page.evaluate(NOTIFIED), "the notification to close")

    projects.filter(has_text="desk").tap()
    phone.follow("New session here")
    expect(phone.page.get_by_role("radio", name="desk")).to_be_checked()
    expect(phone.button("Start on desk")).to_be_enabled()


def test_a_session_is_started_there_and_gets_an_attachment(claude, far, link, phone):
    install(claude)
    claude.trust(far.folder("notes"))
    phone.follow("New session")
    phone.page.get_by_role("radio", name="desk").check()
    phone.tap("Browse…")
    phone.tap("notes")
    phone.tap("Use notes")
    phone.field("First message").fill("hello")
    phone.tap("Start on desk")
    expect(phone.replies).to_have_text(["Done."])

    picture = phone.picture(60, 40)
    phone.attach("sketch.png", picture, "image/png")
    expect(phone.page.get_by_role("img", name="sketch.png")).to_have_js_property("naturalWidth", 60)
    phone.send("see this")
    expect(phone.said.last.locator("img")).to_have_js_property("naturalWidth", 60)
    assert picture in [path.read_bytes() for path in far.root.rglob("*sketch.png")]

    phone.tap("Back")
    phone.follow("Settings")
    expect(phone.page.get_by_role("region", name="Machines")).to_contain_text("desk Online")
    expect(phone.page.get_by_role("region", name="Uploads").get_by_role("button")).to_contain_text(
        "desk notes"
    )
