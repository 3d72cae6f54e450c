from playwright.sync_api import expect

from integration.rig.messages_api import text, tool

TOUCH = [tool("Bash", command="touch a.txt", description="Create a.txt")]


def test_a_hand_started_session_is_continued_from_the_phone_and_then_at_the_desk(claude, server, new_phone):
    claude.api.script(
        "make a file", TOUCH, [text("Made **a.txt**.\n\n| File | Size |\n|---|--:|\n| a.txt | 0 |")]
    )
    claude.api.script("back at my desk", [text("Welcome back.")])
    pane = claude.launch("shop")
    phone = new_phone()

    phone.visit(server.pair_url())
    assert "pair" not in phone.page.url
    expect(phone.page.get_by_role("region", name="Idle")).to_contain_text("shop · Claude Code")
    phone.open("shop")
    phone.send("make a file")
    expect(phone.sheet).to_contain_text("touch a.txt")
    assert not (pane.cwd / "a.txt").exists()
    phone.answer("Yes")

    expect(phone.replies.locator("strong")).to_have_text("a.txt")
    expect(phone.replies.get_by_role("cell")).to_have_text(["a.txt", "0"])
    expect(phone.sheet).to_be_hidden()
    expect(phone.bubbles).to_have_count(0)
    assert (pane.cwd / "a.txt").exists()

    pane.send("back at my desk")
    expect(phone.replies.last).to_have_text("Welcome back.")
    expect(phone.said).to_have_text(["make a file", "back at my desk"])
    assert pane.prompts() == ["make a file", "back at my desk"]


def test_no_declines_the_call(claude, pane, phone):
    claude.api.script("make a file", TOUCH)
    phone.send("make a file")
    phone.answer("No")
    expect(phone.page.locator(".tool.declined")).to_contain_text("touch a.txt")
    expect(phone.sheet).to_be_hidden()
    assert not (pane.cwd / "a.txt").exists()


def test_a_dialog_can_be_answered_after_the_server_restarts(claude, pane, phone, server):
    claude.api.script("make a file", TOUCH, [text("Made it.")])
    phone.send("make a file")
    expect(phone.button("Yes")).to_be_enabled()
    server.kill()
    expect(phone.button("Yes")).to_be_disabled()
    server.start()
    phone.answer("Yes")
    expect(phone.replies).to_have_text(["Made it."])
    expect(phone.said).to_have_text(["make a file"])
    assert (pane.cwd / "a.txt").exists()


def test_the_list_puts_what_needs_you_first_and_marks_a_missing_gate(claude, phone):
    expect(phone.page.get_by_text("No agents running")).to_be_visible()
    claude.settings_file.write_text('{"skipDangerousModePermissionPrompt": true}')
    claude.api.script("make a file", TOUCH)
    claude.trust(claude.desk.folder("wild"))  # now, since a running agent rewrites that file
    claude.launch("shop").send("make a file")
    claude.launch("wild", mode="bypassPermissions", trust=False, env={"IS_SANDBOX": "1"})

    expect(phone.page.get_by_role("heading", level=2)).to_have_text(["Needs you", "Idle"])
    expect(phone.page.get_by_role("region", name="Needs you")).to_contain_text("touch a.txt")
    expect(phone.row("wild")).to_contain_text("no permission gate")
    expect(phone.row("shop")).not_to_contain_text("no permission gate")


def test_a_session_that_ends_keeps_its_conversation_and_its_draft(pane, phone):
    phone.send("hello")
    expect(phone.replies).to_have_text(["Done."])
    phone.composer.fill("one more thing")
    pane.send("/exit")
    expect(phone.page.get_by_text("This session has ended.")).to_be_visible()
    expect(phone.replies).to_have_text(["Done."])
    expect(phone.composer).to_have_value("one more thing")
    expect(phone.button("Send")).to_be_disabled()
