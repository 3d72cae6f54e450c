import pytest
from playwright.sync_api import expect

from integration.rig.waiting import wait

STATUSES = """() => Promise.all([
    fetch("/device"), fetch("/media?upload=any"), fetch("/rpc", { method: "POST" }),
]).then((responses) => [...new Set(responses.map(({ status }) => status))])"""


class Authenticator:
    """Chromium's virtual one, standing in for a phone's own."""

    def __init__(self, phone):
        self.browser = phone.context.new_cdp_session(phone.page)
        self.browser.send("WebAuthn.enable")
        able = dict.fromkeys(["hasResidentKey", "hasUserVerification", "isUserVerified"], True)
        options = {"protocol": "ctap2", "transport": "internal", **able}
        self.id = self.browser.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    def tell(self, command, **params):
        self.browser.send(f"WebAuthn.{command}", self.id | params)


@pytest.fixture
def phone(server, new_phone):
    """In settings, with a passkey. On `localhost`, because an address cannot have one."""
    phone = new_phone()
    phone.authenticator = Authenticator(phone)
    phone.visit(server.pair_url().replace("127.0.0.1", "localhost"))
    phone.follow("Settings")
    phone.tap("Add a passkey")
    expect(phone.button("Remove the passkey")).to_be_visible()
    return phone


def heading(phone, name):
    return phone.page.get_by_role("heading", name=name, exact=True)


def cookie_of(phone):
    return {"Cookie": "; ".join(f"{each['name']}={each['value']}" for each in phone.context.cookies())}


def test_a_passkey_signs_its_device_in_again_until_that_is_revoked(server, phone):
    before = server.call("devices.list")["devices"]
    with server.connect(cookie_of(phone)) as old:
        phone.context.clear_cookies()
        phone.page.reload()
        with phone.page.expect_request("**/passkey/sign-in") as sent:
            phone.tap("Use a passkey")
        expect(phone.button("Remove the passkey")).to_be_visible()
        assert wait(lambda: old.close_code) == 4401
    assert server.call("devices.list")["devices"] == before
    again = server.http.post(f"{server.url}/passkey/sign-in", content=sent.value.post_data)
    assert again.json()["reason"] == "bad_passkey"

    phone.page.get_by_role("button", name="This one").tap()
    phone.tap("Revoke…")
    phone.tap("Revoke")
    expect(phone.page.get_by_text("Its access was revoked.")).to_be_visible()
    expect(phone.toast).to_have_count(0)
    phone.tap("Use a passkey")
    expect(phone.page.get_by_role("alert")).to_contain_text("its device revoked")


def test_the_server_refuses_a_locked_device_until_its_owner_is_verified(server, phone):
    phone.field("Lock the app").tap()
    with server.connect(cookie_of(phone)) as other_tab:
        phone.tap("Lock now")
        assert wait(lambda: other_tab.close_code) == 4423
    expect(heading(phone, "Farpane is locked")).to_be_visible()
    phone.audit()

    phone.authenticator.tell("setResponseOverrideBits", isBadUV=True)
    phone.tap("Unlock")
    expect(phone.page.get_by_role("alert")).to_contain_text("could not be verified")
    assert phone.page.evaluate(STATUSES) == [423]

    phone.authenticator.tell("setResponseOverrideBits", isBadUV=False)
    phone.tap("Unlock")
    expect(phone.field("Lock the app")).to_be_checked()

    server.stop()
    server.start()
    expect(heading(phone, "Farpane is locked")).to_be_visible()


def test_another_device_is_renamed_and_revoked_and_the_trail_says_so(server, phone):
    with server.connect() as script:
        phone.page.get_by_role("button", name="rig Token").tap()
        phone.field("Name").fill("<b>ci</b>")
        phone.tap("Rename")
        expect(phone.panel).to_have_count(0)
        phone.audit()
        phone.page.get_by_role("button", name="<b>ci</b> Token").tap()
        phone.tap("Revoke…")
        phone.tap("Revoke")
        expect(phone.panel).to_have_count(0)
        assert wait(lambda: script.close_code) == 4401
    phone.tap("Who did what")
    expect(phone.panel.locator(".name")).to_contain_text(
        ["device.revoke · <b>ci</b>", "device.rename · rig", "passkey.add", "pair"]
    )
    phone.audit()
