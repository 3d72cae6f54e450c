"""The app in Chromium with its CPU throttled fourfold: every screen, and scrolling back."""

import contextlib

from integration.bench import history
from integration.bench.table import row, timings
from integration.bench.workplace import on_both_sizes
from integration.rig.desk import Desk
from integration.rig.phone import Phone, chromium
from integration.rig.server import Server
from integration.rig.waiting import wait

SLOWDOWN = 4
REPEATS = 5
ITEMS = 5000

# From the act until the frame that shows `selector` has been painted. It goes to an address, taps or types.
SHOW = """({ go, tap, type, selector }) => new Promise((done) => {
    if (document.querySelector(selector)) throw new Error(`${selector} is on screen already`);
    const named = (each) => each.ariaLabel === tap || each.textContent === tap;
    const button = tap && [...document.querySelectorAll("button")].find(named);
    const field = document.querySelector("textarea, input");
    if (type) field.focus();
    const began = performance.now();
    if (go) location.hash = go;
    if (tap) button.click();
    if (type) document.execCommand("insertText", false, type);
    const painted = () => {
        done((performance.now() - began) / 1000);
        if (type) for (const command of ["selectAll", "delete"]) document.execCommand(command);
    };
    const look = () => document.querySelector(selector) ? setTimeout(painted) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""
# The same for a page that has just been loaded, counted from the start of its loading.
LIST_SHOWN = """window.listShown = new Promise((done) => {
    const look = () => document.querySelector(".list .rows:not(.stale) .row")
        ? setTimeout(() => done(performance.now() / 1000))
        : performance.now() < 30_000 && !location.hash.slice(2) && requestAnimationFrame(look);
    look();
})"""
NOWHERE = "#/session/none/screen"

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
    on_both_sizes(screens, 300)
    scrolling()


@contextlib.contextmanager
def throttled_phone(server):
    """The phone, and its DevTools session."""
    with chromium() as browser, Phone(browser) as phone:
        phone.visit(server.pair_url())
        tools = phone.context.new_cdp_session(phone.page)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        tools.send("Performance.enable")
        yield phone, tools


def screens(place):
    with throttled_phone(place.server) as (phone, tools):
        page, shop = phone.page, f"#/session/{place.shop.id}"

        def walk(*steps):
            """Seconds that the last step takes."""
            page.evaluate("(nowhere) => { location.hash = nowhere }", NOWHERE)
            page.locator(".screen .empty").wait_for()
            for step in steps:
                page.wait_for_timeout(100)
                seconds = page.evaluate(SHOW, step)
            return seconds

        def load():
            page.reload()
            return page.evaluate("listShown")

        page.add_init_script(LIST_SHOWN)
        yield "Loading the app, until the live list", [load() for _ in range(REPEATS)]
        ways = ways_to_screens(shop, place.ended)
        for work, steps in ways.items():
            yield work, [walk(*steps) for _ in range(REPEATS)]
        for work in ("Sessions", "A session"):
            walk(*ways[work])
            yield f"Work for another session's turn, on: {work}", [busy_for_a_turn(tools, place.other)]


def ways_to_screens(shop, ended):
    session = {"go": shop, "selector": ".item"}
    past = {"go": "#/history", "selector": ".history .row"}
    start = {"go": "#/new", "selector": ".start .split"}
    settings = {"go": "#/settings", "selector": "[aria-label=Devices] .name"}
    diff = {"go": f"{shop}/diff?file=long.py", "selector": ".line"}
    return {
        "Sessions": [{"go": "#/", "selector": ".list .row"}],
        "A session": [session],
        "  its controls": [session, {"tap": "Controls", "selector": ".panel .group"}],
        "  what can be added to a message": [session, {"tap": "Add", "selector": ".panel"}],
        "  its commands": [session, {"type": "/", "selector": ".completions button"}],
        "  its files, after @": [session, {"type": "@wid", "selector": ".completions button"}],
        "Its screen": [{"go": f"{shop}/screen", "selector": ".terminal span"}],
        "Its changes": [{"go": f"{shop}/changes", "selector": ".change"}],
        "A diff": [diff],
        "A file": [{"go": f"{shop}/file?file=long.py", "selector": ".line"}],
        "A folder with a tenth of the files": [{"go": f"{shop}/file?file=flat/", "selector": ".group a"}],
        "History": [past],
        "  a search, with the pause for typing": [past, {"type": "cache", "selector": ".snippet"}],
        "An ended conversation": [{"go": f"#/conversation/{ended}", "selector": ".item"}],
        "New session": [start],
        "  choosing a folder": [start, {"tap": "Browse…", "selector": ".browser .icon-folder"}],
        "Settings": [settings],
        "  the audit trail": [settings, {"tap": "Who did what", "selector": ".panel small"}],
    }


def busy_for_a_turn(tools, session):
    """Seconds that the page spends on scripts and layout while a session has a short turn."""

    def busy():
        metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
        return sum(metrics[f"{kind}Duration"] for kind in ("Script", "RecalcStyle", "Layout"))

    before = busy()
    session.deliver("hello")
    session.wait_status("idle")
    return busy() - before


def scrolling():
    with Desk() as desk:
        long = history.generate(desk.home, 0, 1, [25], history.SEED)["big"]["25"]["id"]
        with Server(desk) as server, throttled_phone(server) as (phone, _):
            wait(lambda: not server.call("index.watch")["building"], "the index")
            opening = phone.page.evaluate(SHOW, {"go": f"#/conversation/{long}", "selector": ".item"})
            row("A 25 MB conversation on screen, the first after loading", 1000 * opening, "ms", 300)
            frames = [ms / 1000 for ms in phone.page.evaluate(SCROLL_BACK, ITEMS)]
            timings(f"A frame, scrolling back through {ITEMS:,} items", frames, 50)
            tenth = len(frames) // 10
            timings("  in the first tenth", frames[:tenth])
            timings("  in the last tenth", frames[-tenth:])
            row("  the longest", 1000 * max(frames), "ms")
