"""Questions, plans, start-up dialogs and pickers, on the real Claude Code."""

import json

import pytest

from integration.rig.messages_api import text, tool


def question(header, *labels, multi=False):
    options = [{"label": label, "description": f"About {label}"} for label in labels]
    return {"question": f"Which {header}?", "header": header, "multiSelect": multi, "options": options}


def ask(claude, session, *questions):
    claude.api.script("ask", [tool("AskUserQuestion", questions=questions)], [text("Noted.")])
    session.deliver("ask")
    return session.dialog()


def answers(pane):
    def recorded():
        results = (record.get("toolUseResult") for record in pane.records())
        return [result["answers"] for result in results if isinstance(result, dict) and "answers" in result]

    return [answer.strip() for answer in pane.wait(recorded, "the answers")[0].values()]


def labels(dialog):
    return [option["label"] for option in dialog["options"]]


def test_a_single_choice(claude, pane, session):
    dialog = ask(claude, session, question("Database", "Yes", "No"))
    assert (dialog["kind"], dialog["question"]) == ("question", "Which Database?")
    session.answer(dialog, "No")
    assert answers(pane) == ["No"]


def test_free_text(claude, pane, session):
    words = "2 Redis nodes;\n- one\n- two\n- 三 🛒"
    session.answer(
        ask(claude, session, question("Database", "SQLite", "MongoDB")), "Type something", text=words
    )
    assert answers(pane) == [words]


def test_several_questions_with_check_boxes_and_a_review(claude, pane, session):
    features = question("Features", "Coupons", "Wishlist", "Reviews", multi=True)
    dialog = ask(claude, session, question("Database", "SQLite", "MongoDB"), features)
    assert [tab["label"] for tab in dialog["tabs"] if tab["active"]] == ["Database"]
    for label, words in [
        ("MongoDB", None),
        ("Coupons", None),
        ("Reviews", None),
        ("Coupons", None),
        ("Type", "Gifts"),
    ]:
        session.answer(dialog, label, text=words)
        dialog = session.dialog(after=dialog)
    assert [option["checked"] for option in dialog["options"]] == [False, False, True, True, None]
    session.answer(dialog, labels(dialog)[-1])
    review = session.dialog(lambda now: "Submit answers" in labels(now))
    assert "MongoDB" in review["html"]
    session.answer(review, "Submit answers")
    assert answers(pane) == ["MongoDB", "Reviews, Gifts"]


@pytest.mark.parametrize("tui", ["fullscreen", "default"])
def test_a_plan_is_sent_back_with_feedback_and_then_approved(claude, phone, tui):
    claude.settings_file.write_text(json.dumps({"tui": tui}))
    pane = claude.launch(mode="plan")
    session = phone.session(pane)
    session.deliver("hello")
    session.wait(lambda now: now["last_line"] == "Done.")
    slug = next(record["slug"] for record in pane.records() if "slug" in record)
    steps = "".join(f"{n}. Step **{n}**\n" for n in range(1, 60))
    write = tool(
        "Write", file_path=str(claude.config_dir / f"plans/{slug}.md"), content=f"# Coupons\n\n{steps}"
    )
    leave = tool("ExitPlanMode")
    claude.api.script("plan it", [write], [tool("ToolSearch", query="select:ExitPlanMode")], [leave])
    claude.api.script("Add a test step", [leave])
    session.deliver("plan it")
    plan = session.dialog(lambda now: "<h1>Coupons</h1>" in now["html"])
    assert plan["kind"] == "plan"
    assert "<strong>59</strong>" in plan["html"]
    session.answer(plan, "Tell Claude", text="Add a test step")
    session.answer(session.dialog(lambda now: now["kind"] == "plan", after=plan), "Yes, manually")
    session.wait(lambda now: now["controls"]["mode"]["id"] == "default")
    assert "Add a test step" in session.html()


def test_the_start_up_dialogs_hold_a_message_back_until_they_are_answered(claude, desk, phone):
    claude.config_file.write_text('{"hasCompletedOnboarding": true}')
    (desk.folder("shop") / ".mcp.json").write_text('{"mcpServers": {"orders": {"command": "true"}}}')
    pane = claude.launch(
        "shop", "--dangerously-skip-permissions", mode=None, trust=False, ready=False, env={"IS_SANDBOX": 1}
    )
    session = phone.session(pane)
    dialog = session.dialog(lambda now: now["options"])
    message = session.send("yes")
    choices = {
        "Trust": "Yes, I trust",
        "API key": "Yes",
        "Bypass": "Yes, I accept",
        "MCP": "Continue without",
    }
    while choices:
        assert dialog["kind"] == "trust"
        session.answer(dialog, choices.pop(next(word for word in choices if word in dialog["title"])))
        dialog = choices and session.dialog(lambda now: now["options"], after=dialog)
    session.wait_message(message, "delivered")
    assert pane.prompts() == ["yes"]
    assert session.now()["ungated"]


def test_resume_lists_more_than_fits_and_follows_the_choice(claude, phone):
    pane = claude.launch(size=(80, 24))
    session = phone.session(pane)
    conversations = []
    for number in range(7):
        session.deliver(f"topic {number}")
        conversations.append(session.wait_status("idle")["conversation"])
        session.deliver("/clear")
    session.deliver("/resume")
    dialog = session.dialog(lambda now: now["options"])
    while "topic 1" not in labels(dialog):
        session.answer(dialog, "↓")
        dialog = session.dialog(after=dialog)
    session.answer(dialog, "topic 1")
    session.wait(lambda now: now["conversation"] == conversations[1])
    session.deliver("back again")
    assert pane.prompts() == ["topic 1", "back again"]


def test_rewind_tells_identical_rows_apart(pane, session):
    for words in ("first", "again", "again", "again"):
        session.deliver(words)
        session.wait_status("idle")
    session.deliver("/rewind")
    dialog = session.dialog(lambda now: labels(now).count("again") == 3)
    second = [option for option in dialog["options"] if option["label"] == "again"][1]
    session.call("dialog.answer", dialog=dialog["id"], option=second["id"])
    session.answer(session.dialog(after=dialog), "Restore conversation")
    session.deliver("instead")
    html = session.html()
    assert (html.count(">again<"), html.count(">instead<")) == (1, 1)


def test_an_unknown_menu_needs_you_and_is_answered_by_keys(demo_agent, phone):
    session = phone.session(demo_agent.launch("--menu-on", "menu"))
    session.send("menu")
    dialog = session.dialog()
    assert session.now()["status"] == "blocked"
    assert session.call("screen.watch")["rows"]
    session.call("screen.press", key="enter", dialog=dialog["id"])
    session.wait(lambda now: now["dialog"] is None)
