import pytest
from playwright.sync_api import expect

from integration.rig.phone import DESKTOP
from integration.rig.waiting import wait

PASTE = """(field, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.png", { type: "image/png" }));
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture
def attachments(phone):
    return phone.page.get_by_role("list", name="Attachments").get_by_role("listitem")


def test_commands_and_files_are_completed_by_tap_and_by_keyboard(demo_pane, new_phone, phone, server):
    (demo_pane.desk.folder("shop/.claude/commands") / "deploy.md").write_text("Ship it to $ARGUMENTS")
    (demo_pane.desk.folder("shop/src") / "cart.py").touch()
    phone.tap("Add")
    phone.tap("Command")
    expect(phone.page.get_by_role("option", name="/compact")).to_be_visible()
    phone.audit()
    phone.composer.press_sequentially("DEP")
    phone.page.get_by_role("option", name="/deploy").tap()
    phone.composer.press_sequentially("me@cart with @cart")
    phone.page.get_by_role("option", name="src/cart.py").tap()
    expect(phone.composer).to_have_value("/deploy me@cart with @src/cart.py ")

    desktop = new_phone(**DESKTOP, has_touch=False)
    desktop.visit(server.pair_url())
    desktop.row("shop").click()
    desktop.composer.press_sequentially("read @cart")
    expect(desktop.page.get_by_role("option", selected=True)).to_have_text("src/cart.py")
    desktop.composer.press("Enter")
    expect(desktop.composer).to_have_value("read @src/cart.py ")
    assert desktop.sent("message.send") == []


def test_quick_actions_come_from_the_config_and_from_pins(configure, demo_pane, phone):
    configure('quick_actions = ["Say hello"]')
    phone.composer.fill("Carry on")
    phone.tap("Add")
    phone.tap("Pin")
    phone.audit()
    phone.tap("Close")
    phone.composer.clear()
    phone.page.reload()
    actions = phone.page.get_by_role("region", name="Quick actions").get_by_role("button")
    expect(actions).to_have_text(["Say hello", "Carry on"])
    phone.tap("Carry on")
    expect(phone.said).to_have_text(["Carry on"])
    phone.audit()


def test_attachments_stay_with_the_draft_and_large_photos_are_scaled(attachments, demo_pane, phone):
    phone.composer.fill("Keep these words")
    phone.composer.evaluate(PASTE, list(phone.picture(30, 20)))
    phone.attach("wide.png", phone.picture(4096, 1024), "image/png")
    # Chromium has no HEIC decoder. It goes by content, so a PNG under that name plays one that Safari reads.
    phone.attach("readable.HEIC", phone.picture(40, 30))
    phone.attach("unreadable.heic", b"\0\0\0\x18ftypheic", "image/heic")
    expect(phone.toast).to_contain_text("cannot read HEIC")
    phone.page.reload()

    expect(attachments).to_have_count(4)
    for name, width in ("pasted.png", 30), ("wide.jpg", 2048), ("readable.jpg", 40):
        expect(attachments.get_by_role("img", name=name)).to_have_js_property("naturalWidth", width)
    phone.audit()
    phone.tap("Remove unreadable.heic")
    expect(attachments).to_have_count(3)
    expect(phone.composer).to_have_value("Keep these words")


def test_an_upload_that_is_too_large_or_cut_off_says_so(attachments, demo_pane, phone, tmp_path):
    phone.composer.fill("Keep these words")
    with (tmp_path / "huge.bin").open("wb") as huge:
        huge.truncate(60_000_000)
    phone.tap("Add")
    phone.field("Files").set_input_files(huge.name)
    expect(phone.toast).to_contain_text("huge.bin is over the 50 MB limit")
    expect(attachments).to_have_count(0)

    held = []
    phone.context.route("**/uploads?*", lambda route: held.append(route), times=1)
    phone.attach("notes.txt", b"Some notes")
    expect(attachments.get_by_role("progressbar")).to_be_visible()
    expect(phone.button("Send")).to_be_disabled()
    wait(lambda: phone.page.evaluate("0") or held, "the request")[0].abort()
    expect(phone.button("Not uploaded. Retry")).to_be_visible()
    phone.audit()
    phone.tap("Not uploaded. Retry")
    expect(attachments).to_contain_text("10 B")
    expect(phone.button("Send")).to_be_enabled()
    expect(phone.composer).to_have_value("Keep these words")


def test_a_file_goes_without_words_and_leaves_a_placeholder_once_deleted(attachments, pane, phone):
    phone.attach("notes.txt", b"x" * 2000)
    phone.tap("Send")
    expect(phone.said.get_by_role("link")).to_contain_text("notes.txt")
    expect(attachments).to_have_count(0)

    phone.tap("Back")
    phone.follow("Settings")
    phone.page.get_by_role("region", name="Uploads").get_by_role("button", name="2 kB").tap()
    phone.audit()
    phone.tap("Delete all")
    phone.tap("Delete")
    expect(phone.page.get_by_text("Nothing has been uploaded.")).to_be_visible()
    phone.tap("Back")
    phone.open("shop")
    expect(phone.said.locator(".chip.deleted")).to_contain_text("notes.txt")
