from playwright.sync_api import expect

from integration.rig.phone import DESKTOP

RECORD_VIBRATIONS = "window.felt = []; navigator.vibrate = (pattern) => felt.push(pattern); 0"


def test_another_session_calls_is_one_tap_away_and_is_unread_until_opened(demo_agent, phone):
    shop, blog = demo_agent.launch(), demo_agent.launch(folder="blog")
    switcher, banner = (
        phone.page.get_by_role("navigation", name="Switch session"),
        phone.page.locator(".caller"),
    )
    phone.open("shop")
    phone.page.evaluate(RECORD_VIBRATIONS)

    blog.send("run the tests")
    expect(banner).to_contain_text("blog needs you")
    assert len(phone.page.evaluate("felt")) == 1
    phone.audit()
    banner.get_by_role("link").tap()
    expect(banner).to_be_hidden()
    shop.send("hello")
    expect(switcher.get_by_role("img", name="Unread")).to_be_visible()
    switcher.get_by_role("button", name="shop").tap()
    expect(phone.replies).to_have_count(1)
    expect(switcher.get_by_role("img", name="Unread")).to_be_hidden()
    phone.tap("Not now")
    expect(banner).to_be_hidden()

    phone.tap("Back")
    blog.keys("1")
    expect(phone.row("blog").get_by_role("img", name="Unread")).to_be_visible()
    phone.page.reload()
    expect(phone.row("blog").get_by_role("img", name="Unread")).to_be_visible()
    expect(phone.row("shop").get_by_role("img", name="Unread")).to_be_hidden()
    phone.audit()


def test_a_deep_link_opens_cold_and_back_leads_up_from_it(demo_pane, new_phone, phone, proxy):
    phone.follow("Show the screen")
    other = new_phone()
    other.context.add_cookies(phone.context.cookies())
    other.page.goto(phone.page.url)
    expect(other.page.get_by_role("region", name="Screen")).to_contain_text("❯")
    other.audit()
    other.tap("Back")
    expect(other.composer).to_be_visible()
    other.tap("Back")
    expect(other.row("shop")).to_be_visible()

    other.page.goto(f"{proxy.url}/#/session/%E0%A4%A")
    expect(other.page.get_by_text("This session has ended.")).to_be_visible()
    other.page.goto(f"{proxy.url}/#/conversation/gone")
    expect(other.page.locator(".callout")).to_be_visible()
    other.page.goto(f"{proxy.url}/#/no/such/page")
    expect(other.row("shop")).to_be_visible()


def test_a_wide_window_keeps_the_list_beside_the_session(demo_agent, new_phone, server):
    demo_agent.launch("--story", "shop")
    demo_agent.launch("--story", "orders-api", folder="orders-api")
    tablet = new_phone(**DESKTOP)
    tablet.page.goto(server.url)
    expect(tablet.field("Pairing code")).to_be_visible()
    tablet.audit()
    tablet.visit(server.pair_url())
    tablet.open("orders-api")
    expect(tablet.replies.get_by_role("table")).to_be_visible()
    expect(tablet.row("orders-api")).to_have_attribute("aria-current", "page")
    expect(tablet.button("Back")).to_be_hidden()
    tablet.audit()
    tablet.open("shop")
    expect(tablet.button("Yes")).to_be_enabled()
    tablet.audit()


def test_the_theme_overrides_the_systems_and_haptics_can_be_turned_off(demo_pane, phone):
    phone.tap("Back")
    phone.follow("Settings")
    expect(phone.page.get_by_text("Nothing has been uploaded.")).to_be_visible()
    phone.audit()
    phone.field("Dark").check()
    phone.field("Haptics").uncheck()
    phone.page.reload()
    expect(phone.page.locator("html")).to_have_css("background-color", "rgb(16, 17, 20)")
    phone.page.emulate_media(color_scheme="dark")
    phone.field("Light").check()
    expect(phone.page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")

    phone.page.evaluate(RECORD_VIBRATIONS)
    phone.tap("Back")
    phone.open("shop")
    phone.send("hello")
    expect(phone.said).to_have_count(1)
    assert phone.page.evaluate("felt") == []


def test_a_newer_app_is_offered_and_a_part_that_has_gone_says_so(new_phone, proxy):
    phone = new_phone(service_workers="block")
    phone.visit(proxy.pair_url())
    expect(phone.button("Reload")).to_be_hidden()
    phone.page.route(f"{proxy.url}/", lambda route: route.fulfill(body='<script src="/assets/app-NEW.js">'))
    phone.page.route("**/assets/parts-*", lambda route: route.fulfill(status=404))
    proxy.hang_up()
    expect(phone.page.get_by_text("Farpane has been updated.")).to_be_visible()
    phone.audit()
    phone.follow("Settings")
    expect(phone.page.get_by_text("could not be loaded")).to_be_visible()
    phone.page.unroute_all()
    phone.tap("Reload")
    expect(phone.heading).to_have_text("Settings")
    expect(phone.button("Reload")).to_be_hidden()
