"""The app in Chromium, at the size of a phone.

with chromium() as browser, Phone(browser) as phone:
    phone.visit(server.pair_url())
    phone.open("shop")
    phone.send("make a file")
    phone.answer("Yes")
"""

import contextlib
import json
import shutil

from playwright.sync_api import expect, sync_playwright

from integration.rig.waiting import wait

TIMEOUT_MS = 30_000
PHONE = {"viewport": {"width": 393, "height": 760}, "is_mobile": True, "has_touch": True}
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) => {
    throw new Error(`${event.violatedDirective} blocked ${event.blockedURI}`);
})"""

# With only loopback, Chromium takes itself to be offline.
ONLINE = "Object.defineProperty(navigator, 'onLine', { value: %s, configurable: true })"

expect.set_options(timeout=TIMEOUT_MS)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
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
        self.composer = page.get_by_role("textbox", name="Message")
        self.thread = page.locator(".thread > .scroll")
        self.said = page.locator(".item.user")
        self.replies = page.locator(".item.assistant:not(.live)")
        self.bubbles = page.locator(".bubble")
        self.connection = page.locator(".connection")

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.context.close()
        assert not self.errors

    def visit(self, url):
        self.page.goto(url)
        expect(self.page.get_by_role("heading", name="Sessions")).to_be_visible()
        expect(self.connection).to_be_hidden()

    def row(self, project):
        return self.page.get_by_role("link").filter(has_text=f"{project} ·")

    def open(self, project="shop"):
        self.row(project).tap()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).tap()

    def send(self, text):
        self.composer.fill(text)
        self.tap("Send")

    def answer(self, label, text=None):
        self.sheet.get_by_role("button", name=label, exact=True).tap()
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
