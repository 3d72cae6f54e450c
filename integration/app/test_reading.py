import socket
import threading

import pytest
from playwright.sync_api import expect

from integration.rig.messages_api import gate, text, tool
from integration.rig.waiting import wait

# Notes, after every frame, how many elements that match a selector hold some words.
COUNT_EACH_FRAME = """([selector, words]) => {
    const counts = (window.counts = []);
    const count = () => {
        const matches = [...document.querySelectorAll(selector)];
        const now = matches.filter((it) => it.textContent.includes(words)).length;
        if (now !== counts.at(-1)) counts.push(now);
        requestAnimationFrame(count);
    };
    count();
}"""


def test_a_hostile_reply_is_inert(claude, pane, phone):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        url = f"http://127.0.0.1:{mock.getsockname()[1]}/pixel.png"
        markup = f'<img src="{url}" onerror="window.ran = true">'
        claude.api.script(
            "show me", [text(f"{markup}\n\n[tap](javascript:window.ran=true)\n\n![pixel]({url})")]
        )
        phone.send("show me <b>this</b>")
        expect(phone.replies).to_contain_text(markup)
        expect(phone.said).to_have_text(["show me <b>this</b>"])
        expect(phone.thread.locator("img, b, [onerror], [href^=javascript]")).to_have_count(0)
        assert phone.page.evaluate("window.ran") is None
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


def test_the_growing_reply_gives_way_to_the_transcripts_with_no_gap_or_double(claude, pane, phone):
    begin, finish = threading.Event(), threading.Event()
    reply = text("The first line.\n\nThe **second** line.\n", delay=0.1)
    claude.api.script("explain", [gate(begin), reply, gate(finish)])
    phone.page.evaluate(COUNT_EACH_FRAME, [".item.assistant", "The first line."])
    phone.send("explain")
    expect(phone.said).to_have_count(1)
    expect(phone.page.locator(".activity")).not_to_be_empty()
    wait(lambda: phone.sent("activity.watch"), "the watch")
    begin.set()
    expect(phone.page.locator(".item.live")).to_contain_text("The first line.")
    finish.set()
    expect(phone.replies.locator("strong")).to_have_text("second")
    expect(phone.page.locator(".activity")).to_be_empty()
    assert phone.page.evaluate("counts") == [0, 1]


def test_a_bubble_gives_way_to_the_transcripts_item_with_no_gap_or_double(pane, phone):
    for count, message in enumerate(["the first message", "the second message"], 1):
        phone.page.evaluate(COUNT_EACH_FRAME, [".bubble, .item.user", message])
        phone.send(message)
        expect(phone.replies).to_have_count(count)
        assert phone.page.evaluate("counts") == [0, 1]


def test_an_open_card_stays_open_and_shows_all_its_output_on_request(claude, pane, phone):
    claude.api.script("count", [tool("Bash", command="touch a.txt; seq 1 100")])
    phone.send("count")
    phone.tap("Lower the sheet")
    phone.page.locator(".tool.running summary").tap()
    phone.tap("Raise the sheet")
    phone.answer("Yes")
    output = phone.page.locator(".tool.done .output")
    expect(output).to_be_visible()
    expect(output).not_to_contain_text("100")
    phone.page.get_by_role("button", name="Show all").tap()
    expect(output).to_contain_text("100")
    expect(output).to_be_visible()


@pytest.fixture
def long_conversation(demo_agent, phone):
    pane = demo_agent.launch()
    for turn in range(60):
        pane.send(f"turn {turn}")
        pane.wait(lambda turn=turn: len(pane.prompts()) > turn, "the message")
        pane.keys("Escape")
        pane.wait_status("idle")
    phone.open()
    expect(phone.said.last).to_have_text("turn 59")
    return pane


def scroll_to(phone, top):
    """Scrolls, and returns the first message in view with where it is, before anything else can move it."""
    words, y = phone.thread.evaluate(
        """(thread, top) => {
            thread.scrollTop = top;
            const inView = (it) => it.getBoundingClientRect().y >= thread.getBoundingClientRect().y;
            const item = [...thread.querySelectorAll(".item.user")].find(inView);
            return [item.textContent, item.getBoundingClientRect().y];
        }""",
        top,
    )
    return phone.said.filter(has=phone.page.get_by_text(words, exact=True)), pytest.approx(y, abs=1.5)


def test_older_pages_load_above_the_reader_without_moving_them(long_conversation, phone):
    expect(phone.said.last).to_be_in_viewport()
    assert phone.said.count() < 60
    while (loaded := phone.said.count()) < 60:
        item, y = scroll_to(phone, 10)
        expect(phone.said).not_to_have_count(loaded)
        phone.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert item.bounding_box()["y"] == y
    expect(phone.said).to_have_text([f"turn {turn}" for turn in range(60)])


def test_neither_new_items_nor_a_reconnection_move_a_reader(long_conversation, phone, proxy):
    item, y = scroll_to(phone, phone.thread.evaluate("(thread) => thread.scrollTop - 900"))
    long_conversation.send("something new")
    expect(phone.said.last).to_have_text("something new")
    proxy.cut()
    long_conversation.wait_status("idle")
    long_conversation.send("while away")
    proxy.mend()
    expect(phone.said.last).to_have_text("while away")
    assert item.bounding_box()["y"] == y
    phone.tap("Latest")
    expect(phone.said.last).to_be_in_viewport()
