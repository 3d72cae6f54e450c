import itertools
import os
import subprocess
import threading

from playwright.sync_api import expect

from integration.rig.claude import CLAUDE
from integration.rig.messages_api import gate, text
from integration.rig.waiting import wait
from tests.history.kit import bulk, lines, named, reply, user, write


def test_conversations_are_grouped_by_project_and_a_search_survives_back(desk, phone):
    home = desk.home / ".claude"
    for number in range(5):
        os.utime(
            write(home, f"shop-{number}", user(f"Shop task {number}"), reply("Done.")), (number + 1,) * 2
        )
    write(
        home, "zoo", user("Feed them", cwd="/srv/zoo"), reply("The <b>zebra</b> is fed."), folder="-srv-zoo"
    )
    titles = phone.page.get_by_role("heading", level=3)

    phone.follow("History")
    expect(titles).to_have_text(["Feed them", "Shop task 4", "Shop task 3", "Shop task 2"])
    phone.audit()
    phone.follow("shop 5")
    expect(titles).to_have_count(5)
    phone.tap("Back")

    phone.page.get_by_role("searchbox").fill('giraffe" OR')
    expect(phone.page.get_by_text("Nothing found")).to_be_visible()
    phone.page.get_by_role("searchbox").fill("ZEB")
    expect(phone.page.locator(".snippet")).to_contain_text("<b>zebra</b>")
    phone.audit()
    phone.follow("Feed them")
    expect(phone.heading).to_have_text("Feed them")
    phone.tap("Resume")
    expect(phone.toast).to_contain_text("outside the folders")
    phone.tap("Back")
    expect(phone.page.get_by_role("searchbox")).to_have_value("ZEB")


def test_a_hit_opens_in_the_middle_and_pages_on_to_the_live_end(desk, phone):
    turns = [[user(f"turn {n}"), reply("A needle." if n == 100 else "Hay.")] for n in range(300)]
    path = write(desk.home / ".claude", "long", *itertools.chain(*turns))
    phone.follow("History")
    phone.page.get_by_role("searchbox").fill("needle")
    phone.page.locator("mark").tap()
    expect(phone.page.locator(".found")).to_be_in_viewport()
    phone.audit()
    phone.page.reload()
    expect(phone.page.locator(".found")).to_be_in_viewport()
    expect(phone.said.last).not_to_have_text("turn 299")

    with path.open("ab") as transcript:
        transcript.write(lines(user("turn 300")))
    phone.wait("""() => {
        document.querySelector(".thread > .scroll").scrollBy(0, 1e6);
        return document.querySelector(".content").textContent.includes("turn 300");
    }""")
    said = [int(words.split()[1]) for words in phone.said.all_text_contents()]
    assert said == list(range(said[0], 301))

    phone.page.reload()
    expect(phone.page.locator(".found")).to_be_in_viewport()
    phone.tap("Latest")
    expect(phone.said.filter(has_text="turn 300")).to_be_in_viewport()


def test_a_conversation_outside_any_pane_is_followed_and_resumable_only_once_it_ends(
    claude, desk, server, phone
):
    claude.api.script("from my editor", [gate(finish := threading.Event()), text("Finished.")])
    environment = desk.env | {name: str(value) for name, value in claude.env.items()}
    command = [CLAUDE, "-p", "from my editor"]
    with subprocess.Popen(command, cwd=desk.folder("shop"), env=environment, stdin=subprocess.DEVNULL):
        try:
            wait(
                lambda: any(each["elsewhere"] for each in server.call("conversations.list")["conversations"])
            )
            phone.follow("History")
            phone.follow("live elsewhere")
            expect(phone.page.get_by_text("Following live")).to_be_visible()
            expect(phone.button("Resume")).to_be_hidden()
        finally:
            finish.set()
    expect(phone.replies).to_have_text(["Finished."])
    expect(phone.button("Resume")).to_be_visible()


def test_a_rebuild_shows_its_progress(desk, phone):
    write(desk.home / ".claude", "big", user("Hi"), named("Big"), *[bulk(1_000_000)] * 10)
    phone.follow("Settings")
    expect(phone.page.get_by_text("Up to date")).to_be_visible()
    phone.page.get_by_role("button", name="Rebuild the index").tap()
    expect(phone.page.get_by_role("progressbar")).to_be_attached()
    expect(phone.page.get_by_text("Up to date")).to_be_visible()
