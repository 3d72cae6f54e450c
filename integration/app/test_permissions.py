import re

import pytest
from playwright.sync_api import expect

from integration.rig.messages_api import text, tool


def touch(name):
    return [tool("Bash", command=f"touch {name}", description="Create a file")]


@pytest.fixture
def asking(claude, pane, phone):
    """The pane, asking to make `first`. After that it asks to make `second`."""
    claude.api.script("make files", touch("first"), touch("second"), [text("Made both.")])
    pane.send("make files")
    expect(phone.sheet).to_contain_text("touch first")
    expect(phone.button("Yes")).to_be_enabled()
    return pane


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_options_have_the_terminals_whole_labels_in_its_order(asking, phone):
    asking.resize(200)
    asking.wait_text("─" * 200)
    labels = asking.wait(lambda: re.findall(r"\d\. (.+?) *$", asking.screen(), re.MULTILINE), "the options")
    assert len(labels) == 4
    expect(phone.options).to_have_count(4)
    for index, label in enumerate(labels):
        expect(phone.options.nth(index).locator(".label")).to_have_text(label)
    expect(phone.options).to_have_class(
        [re.compile(effect) for effect in ("accept", "widen", "widen", "reject")]
    )


def test_a_refused_answer_is_shown_and_the_sheet_stays(demo_agent, phone):
    demo_agent.launch("--ignore-dialog-keys").send("run the tests")
    phone.open()
    phone.answer("Yes")
    expect(phone.page.get_by_text("It is still waiting.")).to_be_visible()
    expect(phone.sheet).to_contain_text("pytest -q")


def test_two_phones_tapping_at_once_approve_one_call(asking, phone, new_phone, proxy):
    other = new_phone()
    other.visit(proxy.pair_url())
    other.open()
    expect(other.button("Yes")).to_be_enabled()
    # Neither hears of the other's answer before giving its own.
    proxy.stall(requests=False)
    phone.answer("Yes")
    other.answer("Yes")
    asking.wait_text("touch second")
    proxy.hang_up()

    for each in phone, other:
        expect(each.sheet).to_contain_text("touch second")
        assert len(each.sent("dialog.answer")) == 1
    phone.answer("No")
    for each in phone, other:
        expect(each.page.locator(".tool.declined")).to_contain_text("touch second")
        each.page.reload()
        expect(each.composer).to_be_visible()
        expect(each.sheet).to_be_hidden()
    assert [path.name for path in asking.cwd.iterdir()] == ["first"]


def test_a_finger_that_came_down_on_one_dialog_does_not_answer_the_next(asking, phone):
    phone.page.mouse.move(*centre(phone.button("Yes")))
    phone.page.mouse.down()
    asking.keys("1")
    expect(phone.sheet).to_contain_text("touch second")
    expect(phone.button("Yes")).to_be_enabled()
    phone.page.mouse.up()
    assert phone.sent("dialog.answer") == []


def test_the_second_half_of_a_double_tap_does_not_answer_the_next_dialog(asking, phone):
    phone.page.evaluate(
        """() => new MutationObserver((_, observer) => {
            if (!document.querySelector(".sheet")?.textContent.includes("touch second")) return;
            observer.disconnect();
            document.querySelector(".option.accept").click();
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    phone.answer("Yes")
    expect(phone.sheet).to_contain_text("touch second")
    expect(phone.button("Yes")).to_be_enabled()
    assert len(phone.sent("dialog.answer")) == 1


def test_no_with_a_reason_steers_the_turn(asking, phone):
    phone.answer("No, do this instead…", "move them all at once")
    expect(phone.said.last).to_have_text("move them all at once")
    assert [record["userFeedback"] for record in asking.records() if "userFeedback" in record] == [
        "move them all at once"
    ]
    assert not (asking.cwd / "first").exists()


def test_yes_can_carry_a_note(asking, phone):
    phone.answer("Yes, with a note…", "then tidy up")
    expect(phone.said.last).to_have_text("then tidy up")
    assert (asking.cwd / "first").exists()


def test_a_reason_that_the_desk_overtakes_becomes_the_draft(asking, phone):
    phone.answer("No, do this instead…")
    phone.sheet.get_by_role("textbox").fill("use mkdir")
    asking.keys("Escape")
    expect(phone.composer).to_have_value("use mkdir")


def test_stop_on_the_sheet_ends_the_turn(asking, phone):
    phone.answer("Stop")
    expect(phone.sheet).to_be_hidden()
    asking.wait_status("idle")
    assert not (asking.cwd / "first").exists()


def test_a_desk_draft_that_disables_the_dialog_can_be_set_aside(asking, phone):
    asking.paste("half a thought")
    asking.wait_text("Send or clear your message")
    phone.sheet.locator(".callout button").tap()
    expect(phone.sheet.locator(".callout")).to_be_hidden()
    phone.answer("Yes")
    expect(phone.sheet).to_contain_text("touch second")
    assert asking.prompts() == ["make files"]


def test_a_long_diff_scrolls_while_the_buttons_stay_in_view(claude, demo_agent, pane, phone):
    demo_agent.launch(folder="blog").send("run the tests")
    expect(phone.page.get_by_text("blog needs you")).to_be_visible()
    lines = "".join(f"line {number}\n" for number in range(200))
    claude.api.script("write it", [tool("Write", file_path=str(pane.cwd / "long.txt"), content=lines)])
    pane.send("write it")
    expect(phone.sheet.locator(".line.add")).to_have_count(200)
    for name in "Yes", "No", "Stop":
        expect(phone.button(name)).to_be_in_viewport(ratio=0.99)
    phone.answer("Yes")
    expect(phone.replies).to_have_text(["Done."])
    assert (pane.cwd / "long.txt").read_text() == lines


def test_the_buttons_stay_above_a_keyboard(asking, phone):
    def resize(height):
        phone.page.evaluate(
            """(height) => {
                Object.defineProperty(visualViewport, "height", { value: height, configurable: true });
                visualViewport.dispatchEvent(new Event("resize"));
            }""",
            height,
        )
        phone.wait("(height) => document.querySelector('.app').offsetHeight === height", height)
        phone.wait("document.getAnimations().every((motion) => !motion.effect.target.matches('.sheet'))")

    for height in 400, 760:
        resize(height)
        for name in "Yes", "Stop":
            box = phone.button(name).bounding_box()
            assert 0 <= box["y"] <= height - box["height"]
            expect(phone.button(name)).to_be_in_viewport(ratio=0.99)
