"""The core loop for each agent on each backend, side by side in one list."""

import pytest
from playwright.sync_api import expect

from integration.rig import messages_api, responses_api
from integration.rig.herdr_desk import HerdrDesk

ASKS = {
    "claude": (messages_api.tool("Bash", command="touch a.txt"), "Yes"),
    "codex": (responses_api.shell("touch a.txt"), "Yes, proceed"),
}


@pytest.fixture
def desk():
    with HerdrDesk() as desk:
        yield desk


def test_four_pairs_in_one_list(claude, codex, phone):
    agents = {"claude": claude, "codex": codex}
    pairs = [(name, backend, f"{name}-{backend}") for name in agents for backend in ("tmux", "herdr")]
    for name, _, project in pairs:
        agents[name].trust(claude.desk.folder(project))
        agents[name].api.script(
            f"make {project}", [ASKS[name][0]], [messages_api.text(f"Made **{project}**.")]
        )
    panes = {project: agents[name].launch(project, backend=backend) for name, backend, project in pairs}
    expect(phone.page.get_by_role("region", name="Idle").get_by_role("link")).to_have_count(4)

    for name, _, project in pairs:
        pane = panes[project]
        phone.open(project)
        phone.send(f"make {project}")
        expect(phone.sheet).to_contain_text("touch a.txt")
        assert not (pane.cwd / "a.txt").exists()
        phone.answer(ASKS[name][1])
        expect(phone.replies.locator("strong")).to_have_text(project)
        assert (pane.cwd / "a.txt").exists()
        pane.paste("back at my desk")
        pane.wait_text("back at my desk")
        pane.keys("Enter")
        expect(phone.said).to_have_text([f"make {project}", "back at my desk"])
        expect(phone.bubbles).to_have_count(0)
        phone.page.go_back()
