from playwright.sync_api import expect

from integration.sessions.test_starting import install
from integration.starting.kit import git, repository, sessions


def browse_to(phone, path):
    phone.tap("Browse…")
    phone.field("Path").fill(f"{path}/")


def test_every_refusal_is_explained_and_keeps_the_form(desk, phone, server):
    (desk.home / ".profile").write_text("PATH=/nowhere\n")
    shop, refusal = repository(desk), phone.page.get_by_role("alert")
    git(desk, shop, "branch", "taken")
    phone.follow("New session")
    phone.field("First message").fill("Keep these words")
    browse_to(phone, desk.root)
    expect(refusal).to_contain_text("outside the folders")
    expect(phone.button("Use this folder")).to_be_disabled()
    phone.field("Path").fill("~/nowhere/")
    expect(refusal).to_contain_text("There is no folder")
    phone.field("Path").fill("~/SH")
    phone.tap("shop git")
    phone.tap("Use shop")

    phone.tap("Start")
    expect(refusal).to_contain_text("Claude Code could not be run")
    phone.audit()
    phone.field("In a new git worktree").check()
    expect(phone.button("Start")).to_be_disabled()
    phone.field("Branch name").fill("taken")
    phone.tap("Start")
    expect(refusal).to_contain_text("already a branch taken")
    shop.rename(desk.home / "moved")
    phone.tap("Start")
    expect(refusal).to_contain_text("There is no folder")

    phone.page.reload()
    expect(phone.field("First message")).to_have_value("Keep these words")
    expect(phone.field("Branch name")).to_have_value("taken")
    assert sessions(server) == []


def test_a_pinned_project_starts_with_a_profile(claude, configure, desk, phone):
    install(claude, before='echo "$ACCOUNT" > ~/account')
    claude.trust(desk.folder("notes"))
    configure('[profiles.work]\nagent = "claude"\nenv = { ACCOUNT = "dummy-account" }\n')
    phone.follow("New session")
    browse_to(phone, desk.folder("notes"))
    phone.tap("Use notes")
    expect(phone.field("In a new git worktree")).to_be_hidden()
    phone.tap("Pin notes")
    expect(phone.button("Pin notes")).to_have_attribute("aria-pressed", "true")
    phone.page.evaluate("localStorage.clear()")
    phone.page.reload()

    phone.field("work").check()
    phone.field("First message").fill("hello")
    phone.tap("Start")
    expect(phone.said).to_have_text(["hello"])
    assert (desk.home / "account").read_text() == "dummy-account\n"
    phone.tap("Back")
    phone.follow("New session")
    expect(phone.field("work")).to_be_checked()
    expect(phone.field("First message")).to_be_empty()


def test_a_session_is_renamed_shows_how_to_attach_and_closes_only_when_confirmed(demo_pane, phone, server):
    phone.tap("Controls")
    phone.panel.get_by_role("button", name="Copy").tap()
    assert phone.clipboard() == sessions(server)[0]["attach"]
    phone.toast.tap()
    phone.audit()
    phone.tap("Rename")
    phone.field("Name").fill("<b>Mine</b>")
    phone.audit()
    phone.tap("Save")
    expect(phone.heading).to_have_text("<b>Mine</b>")

    phone.tap("Controls")
    phone.tap("Close session")
    phone.tap("Cancel")
    expect(phone.panel).to_be_hidden()
    assert phone.sent("session.close") == []
