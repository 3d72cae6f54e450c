import re

from playwright.sync_api import expect


def control(phone, name):
    return phone.page.get_by_role("dialog", name="Controls").get_by_role("button", name=name)


def test_switching_the_permission_mode(pane, phone):
    phone.tap("Controls")
    expect(control(phone, "Manual")).to_have_attribute("aria-pressed", "true")
    expect(control(phone, "Accept edits")).to_contain_text("acts without asking")
    control(phone, "Plan").tap()
    expect(control(phone, "Plan")).to_have_attribute("aria-pressed", "true")
    pane.wait_text("plan mode on")
    phone.tap("Close")
    expect(phone.page.locator(".page-header")).to_contain_text("Plan")


def test_effort_is_chosen_in_the_agents_own_picker_for_this_session_only(claude, pane, phone):
    saved = claude.settings_file.read_bytes()
    phone.tap("Controls")
    control(phone, "Effort").tap()
    phone.answer("low")
    expect(phone.sheet).to_be_hidden()
    phone.send("hello")
    expect(phone.replies).to_have_text(["Done."])
    phone.tap("Controls")
    expect(control(phone, "Effort")).to_contain_text("low")
    expect(phone.page.get_by_role("dialog")).to_contain_text(re.compile(r"Context19\.5K tokens"))
    assert claude.settings_file.read_bytes() == saved
