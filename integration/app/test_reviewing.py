from playwright.sync_api import expect

from integration.starting.kit import git, repository

CART = """\
def total(items, coupon=None):
    subtotal = sum(item.price for item in items)
    if coupon:
        subtotal -= coupon.discount(subtotal)
    return round(subtotal, 2)
"""


def test_lines_of_a_diff_and_of_a_file_are_quoted_into_the_draft(demo_pane, desk, phone):
    cart = repository(desk) / "src/cart.py"
    cart.write_text(CART)
    git(desk, demo_pane.cwd, "commit", "-qam", "Add up the cart")
    cart.write_text(CART.replace("item.price", "item.price * item.quantity"))
    (demo_pane.cwd / "what? #1.md").write_text("<b>Notes</b>\n")
    phone.composer.fill("Why?")

    phone.follow("Changes")
    expect(phone.page.get_by_role("heading", level=2)).to_contain_text("2 files changed")
    phone.audit()
    phone.follow("what? #1.md")
    expect(phone.page.locator(".line.add")).to_have_text("<b>Notes</b>")
    phone.tap("Previous file")
    phone.page.locator(".line.del").tap()
    phone.audit()
    phone.page.locator(".line.add").tap()
    phone.tap("Quote 2 lines")
    expect(phone.composer).to_have_value(
        "Why?\nIn src/cart.py:2\n"
        "> -    subtotal = sum(item.price for item in items)\n"
        "> +    subtotal = sum(item.price * item.quantity for item in items)\n"
    )

    phone.composer.clear()
    phone.follow("Changes")
    phone.follow("Browse all files")
    expect(phone.page.get_by_role("link", name="src")).to_be_visible()
    phone.audit()
    phone.follow("src")
    phone.follow("cart.py")
    expect(phone.page.locator(".source .k").first).to_have_text("def")
    phone.audit()
    phone.page.get_by_role("region", name="Lines").press("ArrowDown")
    phone.tap("Quote 1 line")
    expect(phone.composer).to_have_value("In src/cart.py:1\n> def total(items, coupon=None):\n")


def test_what_cannot_be_shown_is_explained_and_a_long_diff_comes_in_pages(demo_pane, desk, phone):
    phone.follow("Changes")
    expect(phone.page.get_by_role("alert")).to_contain_text("not in a git repository")
    shop = repository(desk)
    phone.tap("Refresh")
    expect(phone.page.get_by_text("No changes")).to_be_visible()

    (shop / "a.bin").write_bytes(b"\0\1\2")
    (shop / "huge.txt").write_text("A line of text.\n" * 2_000_000)
    (shop / "long.txt").write_text("".join(f"line {number}\n" for number in range(3000)))
    phone.tap("Refresh")
    phone.follow("a.bin")
    expect(phone.page.locator(".callout")).to_contain_text("binary")
    phone.audit()
    phone.tap("Next file")
    expect(phone.page.locator(".callout")).to_contain_text("too large")
    phone.tap("Next file")
    lines = phone.page.locator(".line.add")
    expect(phone.button("Show more")).to_be_attached()
    shown = lines.count()
    phone.tap("Show more")
    expect(lines.nth(shown)).to_have_text(f"line {shown}")

    phone.page.goto(phone.page.url.replace("diff?file=long.txt", "file?file=../.profile"))
    expect(phone.page.get_by_role("alert")).to_contain_text("outside the project")

    for number in range(200):
        (shop / f"many-{number:03}").touch()
    phone.page.goto(phone.page.url.partition("file?")[0] + "changes")
    expect(phone.page.get_by_text("203 files changed")).to_be_visible()
    assert phone.page.locator(".change").count() < 100
    phone.wait("""() => {
        document.querySelector("main .scroll").scrollBy(0, 1e6);
        return document.querySelectorAll(".change").length === 203;
    }""")
