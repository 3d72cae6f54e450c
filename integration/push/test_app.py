"""Push in the app. Chromium has no push service here, so its subscriptions are the mock's, and what the mock
decrypts is handed to the real service worker."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from integration.rig.phone import Phone, chromium
from integration.rig.push_service import encoded
from integration.rig.waiting import wait

# Kept in localStorage, since a subscription outlasts the page.
PUSH_MANAGER = """(() => {
    if (!window.PushManager) return;
    const held = () => {
        const kept = JSON.parse(localStorage.getItem("subscription"));
        return kept && {
            endpoint: kept.endpoint,
            options: { applicationServerKey: Uint8Array.from(kept.key).buffer },
            toJSON: () => kept,
            unsubscribe: async () => localStorage.removeItem("subscription"),
        };
    };
    PushManager.prototype.getSubscription = async () => held();
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        if (held()) return held();
        if (localStorage.getItem("needs a tap") && event?.type !== "click") throw new Error("No tap.");
        const key = [...applicationServerKey];
        localStorage.setItem("subscription", JSON.stringify({ ...(await newInbox(key)), key }));
        return held();
    };
})()"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({ title }) => title).sort()"""
NOTE_NEXT = """() => {
    self.title = null;
    registration.showNotification = async (title, options) => {
        await ServiceWorkerRegistration.prototype.showNotification.call(registration, title, options);
        self.title = title;
    };
}"""
BADGE = "navigator.setAppBadge = async (count) => { window.badge = count; }"


class PushPhone(Phone):
    def __init__(self, browser, server, service):
        super().__init__(browser, permissions=["notifications"])
        self.server, self.service, self.inboxes = server, service, []
        self.context.expose_function("newInbox", self._new_inbox)
        self.context.add_init_script(PUSH_MANAGER)
        self.context.add_init_script(BADGE)
        self.outcome = self.page.get_by_role("region", name="Notifications").get_by_role("status")
        self._registrations = []
        self._devtools = self.context.new_cdp_session(self.page)
        self._devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda event: self._registrations.extend(event["registrations"]),
        )
        self._devtools.send("ServiceWorker.enable")

    def _new_inbox(self, key):
        self.inboxes.append(inbox := self.service.inbox(encoded(bytes(key))))
        return {"endpoint": inbox.endpoint, "keys": inbox.keys}

    def turn_on(self):
        self.visit(self.server.pair_url())
        self.follow("Settings")
        self.tap("Turn on notifications")
        expect(self.button("Send a test")).to_be_visible()
        return self.inboxes[-1]

    def deliver(self, text):
        """Returns the title once it is shown. Until then, listing the notifications would race with it."""
        self.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        (worker,) = wait(lambda: self.page.evaluate("0") or self.context.service_workers, "the worker")
        worker.evaluate(NOTE_NEXT)
        registration = self._registrations[-1]["registrationId"]
        message = {"origin": self.server.url, "registrationId": registration, "data": text}
        self._devtools.send("ServiceWorker.deliverPushMessage", message)
        return wait(lambda: worker.evaluate("self.title"), "a notification")

    def shown(self):
        return self.page.evaluate(SHOWN)

    def wait_shown(self, *titles):
        wait(lambda: self.shown() == list(titles), titles, explain=self.shown)

    def wait_looking(self, looking):
        wait(lambda: self.sent("push.presence")[-1:] == [{"looking": looking}])


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser, server, service):
    with PushPhone(browser, server, service) as phone:
        yield phone


def test_the_test_button_tells_delivery_from_acceptance_and_refusal(phone):
    inbox = phone.turn_on()
    phone.tap("Send a test")
    expect(phone.outcome).to_contain_text("Accepted, not confirmed by this phone")
    phone.tap("Send a test")
    phone.deliver(inbox.wait(2).text)
    expect(phone.outcome).to_contain_text("Confirmed by this phone")
    assert phone.shown() == ["Farpane"]
    phone.audit()
    inbox.answers += [(403, "BadJwtToken"), (410, "Unregistered")]
    phone.tap("Send a test")
    expect(phone.outcome).to_contain_text("403: BadJwtToken")
    phone.tap("Send a test")
    expect(phone.outcome).to_contain_text("has ended")
    phone.tap("Turn on notifications")
    phone.field("When turns finish").tap()
    expect(phone.field("When turns finish")).not_to_be_checked()
    assert len(phone.inboxes) == 2
    phone.tap("Turn off notifications")
    expect(phone.button("Turn on notifications")).to_be_visible()
    assert [device["subscribed"] for device in phone.server.call("push.status")["devices"]] == [False]


def test_every_push_shows_a_notification_while_the_app_is_in_front(phone):
    phone.turn_on()
    for text in "", "{not json", "null", json.dumps({"notification": {"title": 7}, "app_badge": -1}):
        assert phone.deliver(text) == "Farpane"


def test_a_push_leads_to_its_sheet_and_is_closed_once_it_is_stale(demo_agent, phone, remote):
    shop, blog = (demo_agent.launch(folder=name) for name in ("shop", "blog"))
    inbox = phone.turn_on()
    phone.page.go_back()
    phone.open("shop")
    phone.wait_looking(True)
    phone.set_hidden(True)
    phone.wait_looking(False)
    for count, pane in enumerate((blog, shop), 1):
        pane.send("run the tests")
        phone.deliver(inbox.wait(count).text)
    phone.wait_shown("blog needs you", "shop needs you")
    shop.keys("3")
    phone.wait("window.badge === 1")

    phone.set_hidden(False)
    phone.wait_shown("blog needs you")
    expect(phone.page.get_by_role("link", name="blog needs you")).to_be_visible()
    phone.context.service_workers[0].evaluate(
        """async () => {
            const [notification] = await registration.getNotifications();
            const tap = new NotificationEvent("notificationclick", { notification });
            dispatchEvent(Object.assign(tap, { waitUntil: (work) => work.catch(() => {}) }));
        }"""
    )
    address = inbox.pushes[0].payload["notification"]["navigate"]
    expect(phone.page).to_have_url(address)
    expect(phone.sheet).to_be_visible()
    phone.page.goto("about:blank")
    phone.page.goto(address)
    phone.answer("No")
    phone.wait("window.badge === 0")

    phone.tap("Controls")
    phone.field("Mute notifications").tap()
    expect(phone.field("Mute notifications")).to_be_checked()
    assert remote.call("push.settings")["muted"] == [remote.session(blog).id]
    assert len(inbox.pushes) == 2


def test_a_new_key_is_subscribed_to_at_launch_or_else_after_a_tap(phone, server):
    def relaunch_with_a_new_key():
        with closing(sqlite3.connect(server.home / "state.db")) as state, state:
            state.execute("DELETE FROM push_keys")
        phone.page.reload()

    phone.turn_on()
    relaunch_with_a_new_key()
    wait(lambda: len(phone.sent("push.subscribe")) == 2)
    phone.page.evaluate("localStorage.setItem('needs a tap', 1)")
    relaunch_with_a_new_key()
    phone.tap("Turn on")
    expect(phone.page.get_by_text("Notifications have stopped")).to_be_hidden()
    phone.tap("Send a test")
    phone.deliver(phone.inboxes[2].wait(1).text)
    expect(phone.outcome).to_contain_text("Confirmed")
