import json
from pathlib import Path

from playwright.sync_api import expect

from integration.rig.claude import records_in
from integration.rig.messages_api import text, tool
from integration.sessions.test_starting import install
from integration.starting.kit import git, repository

CART = "def total(items):\n    return sum(item.price for item in items)\n"
FIXED = CART.replace("item.price", "item.price * item.quantity")


def test_a_task_is_started_reviewed_closed_found_and_resumed_from_the_phone(claude, desk, phone, server):
    install(claude)
    shop = repository(desk)
    (shop / "src/cart.py").write_text(CART)
    git(desk, shop, "commit", "-qam", "Add up the cart")

    phone.follow("New session")
    phone.tap("Browse…")
    phone.tap("shop git")
    expect(phone.button("Use shop")).to_be_enabled()
    phone.audit()
    phone.tap("Use shop")
    phone.field("In a new git worktree").check()
    phone.field("Branch name").fill("fix-total")
    phone.field("First message").fill("Look around")
    phone.audit()
    phone.tap("Start")
    phone.answer("Yes, I trust this repository")
    expect(phone.replies).to_have_text(["Done."])
    worktree = Path(server.call("sessions.list")["sessions"][0]["cwd"])
    assert git(desk, worktree, "branch", "--show-current") == "fix-total\n"

    cart = str(worktree / "src/cart.py")
    edit = tool("Edit", file_path=cart, old_string=CART, new_string=FIXED)
    claude.api.script(
        "is wrong", [tool("Read", file_path=cart)], [edit], [text("Two marzipans cost double.")]
    )
    phone.attach("receipt.png", phone.picture(300, 200), "image/png")
    expect(phone.page.get_by_role("img", name="receipt.png")).to_be_visible()
    phone.send("This total is wrong")
    expect(phone.sheet).to_contain_text("item.quantity")
    phone.audit()
    phone.answer("Yes")
    expect(phone.replies.last).to_contain_text("marzipans")
    expect(phone.said.last.locator("img")).to_have_js_property("naturalWidth", 300)
    (transcript,) = claude.config_dir.glob("projects/*/*.jsonl")
    assert '"type": "image"' in json.dumps(records_in(transcript))
    assert ((worktree / "src/cart.py").read_text(), (shop / "src/cart.py").read_text()) == (FIXED, CART)

    phone.follow("Changes")
    phone.follow("cart.py")
    expect(phone.page.locator(".line.add")).to_contain_text("item.quantity")
    phone.tap("Back")
    phone.tap("Back")

    phone.tap("Controls")
    phone.tap("Close session")
    expect(phone.panel).to_contain_text("stays in History")
    phone.audit()
    phone.tap("Close session")
    expect(phone.page.get_by_text("No agents running")).to_be_visible()

    phone.follow("History")
    phone.page.get_by_role("searchbox").fill("marzipan")
    phone.page.locator("mark").tap()
    expect(phone.page.locator(".found")).to_contain_text("marzipans")
    phone.tap("Resume")
    phone.send("Thank you")
    expect(phone.said).to_contain_text(["Look around", "This total is wrong", "Thank you"])
    expect(phone.replies).to_have_count(3)
    assert server.call("sessions.list")["sessions"][0]["conversation"] == transcript.stem
