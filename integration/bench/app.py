"""The app in Chromium with its CPU throttled fourfold: opening a conversation, and scrolling back."""

from playwright.sync_api import expect

from integration.bench import history
from integration.bench.table import row, timings
from integration.rig.desk import Desk
from integration.rig.phone import Phone, chromium
from integration.rig.server import Server
from integration.rig.waiting import wait

SLOWDOWN = 4
OPENS = 12
ITEMS = 5000
SEED = 7

# From the change of address until the frame that shows the items has been painted.
OPEN = """(path) => new Promise((done) => {
    const began = performance.now();
    location.hash = path;
    const look = () => document.querySelector(".item")
        ? setTimeout(() => done(performance.now() - began))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""

# Scrolls up half a screen in every frame, which is far faster than a flick. Gives each frame's length.
SCROLL_BACK = """(count) => new Promise((done) => {
    const thread = document.querySelector(".thread > .scroll");
    const loaded = () => [...thread.firstElementChild.children]
        .flatMap((block) => [...block.children])
        .filter((child) => child.matches(".item")).length;
    const frames = [];
    let last = performance.now();
    const step = () => {
        const now = performance.now();
        frames.push(now - last);
        last = now;
        thread.scrollTop -= thread.clientHeight / 2;
        if (frames.length % 50 === 0 && loaded() >= count) done(frames);
        else requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
})"""


def app():
    with Desk() as desk:
        long = history.generate(desk.home, OPENS, 2, [25], SEED)["big"]["25"]["id"]
        others = sorted(path.stem for path in desk.home.glob(".claude/*/*/*.jsonl") if path.stem != long)
        with Server(desk) as server, chromium() as browser, Phone(browser) as phone:
            wait(lambda: not server.call("conversations.list", limit=0)["index"]["building"], "the index")
            phone.visit(server.pair_url())
            throttle = phone.context.new_cdp_session(phone.page)
            throttle.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})

            def open_from_history(conversation):
                phone.page.goto(f"{server.url}/#/history")
                expect(phone.page.locator(".history .row").first).to_be_visible()
                return phone.page.evaluate(OPEN, f"#/conversation/{conversation}") / 1000

            timings(
                "A conversation on screen, CPU throttled", [*map(open_from_history, [*others, long])], 300
            )
            frames = [ms / 1000 for ms in phone.page.evaluate(SCROLL_BACK, ITEMS)]
            timings(f"A frame, scrolling back through {ITEMS:,} items", frames, 50)
            tenth = len(frames) // 10
            timings("  in the first tenth", frames[:tenth])
            timings("  in the last tenth", frames[-tenth:])
            row("  the longest", 1000 * max(frames), "ms")
