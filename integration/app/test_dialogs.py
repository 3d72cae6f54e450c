"""Questions, plans, start-up dialogs and pickers, each answered from the phone."""

import json
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from integration.rig.messages_api import text, tool

MCP_SERVER = Path(__file__).parents[1] / "rig/mcp_server.py"


def question(header, *labels, multi=False):
    options = [{"label": label, "description": f"About {label}"} for label in labels]
    return {"question": f"Which {header}?", "header": header, "multiSelect": multi, "options": options}


DATABASE = question("database", "PostgreSQL", "SQLite")
FEATURES = question("features", "Coupons", "Wishlist", "Reviews", multi=True)


@pytest.fixture
def ask(claude, pane, phone):
    """Has the agent ask. Returns a function that waits for the answers that the agent got."""

    def answers():
        expect(phone.replies).to_have_text(["Done."])
        [result] = [record["toolUseResult"] for record in pane.records() if "toolUseResult" in record]
        return result["answers"]

    def ask(*questions):
        claude.api.script("ask me", [tool("AskUserQuestion", questions=questions)])
        pane.send("ask me")
        return answers

    return ask


def tick(phone, label, ticked=True):
    phone.answer(label)
    expect(phone.option(label)).to_have_attribute("aria-pressed", str(ticked).lower())


def test_a_single_choice(ask, phone):
    answers = ask(DATABASE)
    expect(phone.option("SQLite")).to_have_accessible_description("About SQLite")
    phone.answer("SQLite")
    assert answers() == {"Which database?": "SQLite"}


def test_an_answer_in_ones_own_words(ask, phone):
    answers = ask(DATABASE)
    phone.answer("Type something else", "2 CSV files 🙂")
    assert answers()["Which database?"] == "2 CSV files 🙂"


def test_check_boxes(ask, phone):
    answers = ask(FEATURES)
    for label in "Coupons", "Wishlist", "Reviews":
        tick(phone, label)
        assert phone.option(label).is_enabled(), "the buttons rested between two check boxes"
    tick(phone, "Wishlist", ticked=False)
    phone.answer("Submit")
    assert answers() == {"Which features?": "Coupons, Reviews"}


def test_several_questions_and_their_review(ask, phone):
    answers = ask(DATABASE, FEATURES)
    current = phone.sheet.locator("[aria-current=step]")
    expect(current).to_have_text("database")
    phone.answer("PostgreSQL")
    expect(current).to_have_text("features")
    tick(phone, "Wishlist")
    phone.answer("Next")
    expect(current).to_have_text("Submit")
    expect(phone.sheet).to_contain_text("PostgreSQL")
    phone.answer("Submit answers")
    assert answers() == {"Which database?": "PostgreSQL", "Which features?": "Wishlist"}


def test_cancel_declines_a_question(ask, phone):
    ask(DATABASE)
    phone.answer("Cancel")
    expect(phone.page.locator(".tool.declined")).to_be_visible()
    expect(phone.sheet).to_be_hidden()


@pytest.fixture
def planning(claude, phone):
    pane = claude.launch("shop", mode="plan")
    phone.open()
    phone.send("hello")
    # The plan's file is named after the first message.
    slug = pane.wait(lambda: [record["slug"] for record in pane.records() if "slug" in record], "its name")[0]
    pane.wait_status("idle")
    plan = "# Add coupons\n\n1. Add a **Coupon** model"
    write = tool("Write", file_path=str(claude.config_dir / f"plans/{slug}.md"), content=plan)
    load = tool("ToolSearch", query="select:ExitPlanMode")
    claude.api.script("plan it", [write], [load], [tool("ExitPlanMode")], [text("Starting on it.")])
    pane.send("plan it")
    expect(phone.sheet.locator("li strong")).to_have_text("Coupon")
    return pane


def test_approving_a_plan(planning, phone):
    expect(phone.option("Yes, and use auto mode")).to_have_class(re.compile("widen"))
    phone.answer("Yes, manually approve edits")
    expect(phone.replies.last).to_have_text("Starting on it.")
    planning.wait_text("manual mode on")


def test_sending_a_plan_back(planning, phone):
    phone.answer("Tell Claude what to change", "leave out the model")
    expect(phone.said.last).to_have_text("leave out the model")
    planning.wait_text("plan mode on")


def expect_ready(pane, phone):
    pane.wait_status("idle")
    phone.send("hello")
    expect(phone.replies).to_have_text(["Done."])


def test_trusting_a_folder(claude, phone):
    pane = claude.launch("shop", trust=False, ready=False)
    phone.open()
    phone.answer("Yes, I trust this folder")
    expect_ready(pane, phone)


def test_accepting_an_api_key(claude, phone):
    claude.config_file.write_text('{"hasCompletedOnboarding": true}')
    pane = claude.launch("shop", ready=False)
    phone.open()
    expect(phone.sheet).to_contain_text("API key")
    phone.answer("Yes")
    expect_ready(pane, phone)


def test_accepting_the_bypass_warning(claude, phone):
    pane = claude.launch("shop", mode="bypassPermissions", ready=False, env={"IS_SANDBOX": "1"})
    phone.open()
    expect(phone.option("Yes, I accept")).to_have_class(re.compile("widen"))
    phone.answer("Yes, I accept")
    expect_ready(pane, phone)
    expect(phone.page.get_by_text("no permission gate")).to_be_visible()


def test_allowing_a_new_mcp_server(claude, desk, phone):
    orders = {"command": sys.executable, "args": [str(MCP_SERVER)]}
    (desk.folder("shop") / ".mcp.json").write_text(json.dumps({"mcpServers": {"orders": orders}}))
    pane = claude.launch("shop", ready=False)
    phone.open()
    phone.answer("Use this MCP server")
    expect_ready(pane, phone)
    assert "orders" in (pane.cwd / ".claude/settings.local.json").read_text()


def test_choosing_a_model_leaves_the_saved_default_alone(claude, pane, phone):
    saved = claude.settings_file.read_bytes()
    phone.send("/model")
    expect(phone.sheet.locator("[aria-current]")).to_contain_text("Default")
    phone.answer("Haiku")
    expect(phone.sheet).to_be_hidden()
    phone.send("hello")
    expect(phone.page.locator(".page-header")).to_contain_text(re.compile("haiku", re.IGNORECASE))
    assert claude.settings_file.read_bytes() == saved


def test_resuming_an_earlier_conversation(claude, pane, phone):
    claude.api.script("remember", [text("Remembered.")])
    phone.send("remember the milk")
    expect(phone.replies).to_have_text(["Remembered."])
    phone.send("/clear")
    expect(phone.replies).to_have_count(0)
    phone.send("/resume")
    phone.options.filter(has_text=re.compile("Shop checkout work|remember the milk")).tap()
    expect(phone.replies).to_have_text(["Remembered."])


def test_rewinding(pane, phone):
    for count, message in enumerate(["first thing", "second thing"], 1):
        phone.send(message)
        expect(phone.replies).to_have_count(count)
    phone.send("/rewind")
    phone.answer("second thing")
    phone.answer("Restore conversation")
    # The agent hands the rewound message back at the desk.
    pane.wait_text("❯\xa0second thing")
    pane.keys("C-u")
    pane.send("another way")
    expect(phone.said.filter(has_not=phone.page.locator(".command"))).to_have_text(
        ["first thing", "another way"]
    )
