"""The app in Chromium, at the size of a phone.

with chromium() as browser, Phone(browser) as phone:
    phone.visit(server.pair_url())
    phone.open("shop")
    phone.send("make a file")
    phone.answer("Yes")
"""

import base64
import contextlib
import json
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from integration.rig.waiting import wait

TIMEOUT_MS = 30_000
PHONE = {"viewport": {"width": 393, "height": 760}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1180, "height": 760}, "is_mobile": False}
AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
AUDIT = """async () => {
    await new Promise(requestAnimationFrame);
    const ends = (animation) => animation.timeline === document.timeline
        && animation.effect.getComputedTiming().endTime < Infinity;
    for (const animation of document.getAnimations().filter(ends)) animation.finish();
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# The policy keeps Mermaid's inline styles out of the page on purpose. They apply in the finished picture.
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) => {
    if (event.sourceFile.includes("/assets/mermaid-") && event.blockedURI === "inline") return;
    throw new Error(`${event.violatedDirective} blocked ${event.blockedURI}`);
})"""

# With only loopback, Chromium takes itself to be offline.
ONLINE = "Object.defineProperty(navigator, 'onLine', { value: %s, configurable: true })"

expect.set_options(timeout=TIMEOUT_MS)


@contextlib.contextmanager
def chromium(*arguments):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        yield browser
        browser.close()


class Phone:
    """One browser profile. Leaving it fails if the app threw, or broke its content security policy."""

    def __init__(self, browser, **options):
        self.context = browser.new_context(**PHONE | options)
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.add_init_script(REPORT_VIOLATIONS)
        self.context.add_init_script(ONLINE % "true")
        self.page = page = self.context.new_page()
        self.errors, self.calls = [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on(
            "websocket",
            lambda socket: socket.on("framesent", lambda sent: self.calls.append(json.loads(sent))),
        )
        self.sheet = page.locator(".sheet")
        self.options = self.sheet.locator(".option")
        self.composer = page.get_by_role("textbox", name="Message", exact=True)
        self.thread = page.locator(".thread > .scroll")
        self.said = page.locator(".item.user")
        self.replies = page.locator(".item.assistant:not(.live)")
        self.bubbles = page.locator(".bubble")
        self.panel = page.locator(".panel")
        self.toast = page.locator(".toast:visible")
        self.heading = page.locator(".page-header h1")
        self.connection = page.locator(".connection")

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.context.close()
        assert not self.errors, self.errors

    def visit(self, url):
        self.page.goto(url)
        expect(self.page.get_by_role("heading", name="Sessions")).to_be_visible()
        expect(self.connection).to_be_hidden()

    def row(self, project, machine=""):
        return self.page.get_by_role("link").filter(has_text=f"{machine} {project} ·".lstrip())

    def open(self, project="shop", machine=""):
        self.row(project, machine).tap()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).tap()

    def follow(self, name):
        self.page.get_by_role("link", name=name).tap()

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def attach(self, name, content, media_type="application/octet-stream"):
        self.tap("Add")
        self.field("Files").set_input_files({"name": name, "mimeType": media_type, "buffer": content})

    def picture(self, width, height, media_type="image/png"):
        """The bytes of an image, drawn by the browser."""
        address = self.page.evaluate(
            """([width, height, type]) => {
                const canvas = Object.assign(document.createElement("canvas"), { width, height });
                const pen = canvas.getContext("2d");
                ["#4353e0", "#f08a12", "#2fb35f"].forEach((colour, stripe) => {
                    pen.fillStyle = colour;
                    pen.fillRect((stripe * width) / 3, 0, width, height);
                });
                return canvas.toDataURL(type);
            }""",
            [width, height, media_type],
        )
        return base64.b64decode(address.partition(",")[2])

    def clipboard(self):
        self.context.grant_permissions(["clipboard-read"])
        return self.page.evaluate("navigator.clipboard.readText()")

    def audit(self):
        """Fails if axe-core finds a serious violation on this screen, light or dark."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        for scheme in "dark", "light":
            self.page.emulate_media(color_scheme=scheme)
            expect(self.page.locator("html")).to_have_attribute("data-theme", scheme)
            # Buttons rest for a moment after they appear, and a row of them then has nothing to focus.
            wait(lambda: not self._violations(), f"no violation in {scheme}", explain=self._violations)

    def _violations(self):
        return "\n".join(self.page.evaluate(AUDIT))

    def send(self, text):
        self.composer.fill(text)
        self.tap("Send")

    def option(self, label):
        return self.sheet.get_by_role("button", name=label, exact=True)

    def answer(self, label, text=None):
        self.option(label).tap()
        if text is not None:
            self.sheet.get_by_role("textbox").fill(text)
            self.tap("Send answer")

    def sent(self, method):
        """The params of each call of `method` so far."""
        self.page.evaluate("0")  # Playwright hands over events only during a call
        return [call["params"] for call in self.calls if call["method"] == method]

    def wait(self, expression, argument=None):
        """Playwright's own wait_for_function needs eval, which the app's policy forbids."""
        return wait(lambda: self.page.evaluate(expression, argument), expression)

    def set_hidden(self, hidden):
        """Go to the background, or come back."""
        self.page.evaluate(
            """(hidden) => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def go_offline(self):
        self.context.set_offline(True)
        self.page.evaluate(ONLINE % "false")

    def stored(self):
        return self.page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")
