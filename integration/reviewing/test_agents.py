"""What the real agents record and install, as the phone sees it."""

import base64
import html
import json
import re
import subprocess
import threading

import pytest

from integration.rig import messages_api, responses_api
from integration.rig.claude import CLAUDE
from integration.rig.project import png
from integration.rig.remote import Remote
from integration.rig.scripted_api import gate, text
from integration.rig.waiting import wait


@pytest.fixture
def phone(server):
    with Remote(server) as phone:
        yield phone


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)


def ready(phone, pane):
    session = phone.session(pane)
    session.wait_status("idle")
    return session


def images(server, markup):
    sources = map(html.unescape, re.findall(r'<img src="([^"]*)"', markup))
    return [server.http.get(server.url + source, headers=server.authorization).content for source in sources]


def inserts(session, method, **params):
    return [each["insert"] for each in session.call(method, **params)["completions"]]


def wait_html(session, words):
    session.wait(lambda now: now["conversation"] and not now["note"], "to have a transcript")
    return wait(lambda: words in (markup := session.html()) and markup, words, explain=session.pane.screen)


def run_of(phone, markup):
    """The words of the subagent's run, once it has begun, with whatever is heard of it later."""
    run = re.search(r'data-conversation="([^"]*)"', markup)[1]
    watched = wait(
        lambda: phone.client.begin("conversation.watch", conversation=run).result().get("result"), "a run"
    )

    def seen():
        changes = [each for each in phone.told("conversation.changed") if each["conversation"] == run]
        return "".join(item["html"] for page in (watched, *changes) for item in page["items"])

    return seen


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_attached_and_written_images_appear(request, name, server, phone):
    agent = request.getfixturevalue(name)
    command = f"mkdir out && cd out && echo {base64.b64encode(png(7)).decode()} | base64 -d > chart.png"
    step = messages_api.tool("Bash", command=command) if name == "claude" else responses_api.shell(command)
    agent.api.script("draw", [step], [text("Drawn: ![chart](out/chart.png)")])
    session = ready(phone, agent.launch())
    (session.pane.cwd / "older.png").write_bytes(png(1))
    query = {"session": session.id, "name": "a.png"}
    upload = server.http.post(
        f"{server.url}/uploads", params=query, content=png(), headers=server.authorization
    )
    session.send("draw", attachments=[upload.json()["id"]])
    session.answer(session.dialog(), "Yes")
    assert images(server, wait_html(session, "Drawn")) == [png(), png(7)]

    conversation = session.now()["conversation"]
    (made,) = phone.call("conversation.media", conversation=conversation)["made"]
    assert images(server, made["html"]) == [png(7)]
    assert (
        "mkdir"
        in phone.call("conversation.item", conversation=conversation, item=made["item"])["item"]["html"]
    )
    assert len(inserts(session, "composer.mentions", query="chart")) == 1


def test_claude_codes_plugins_tasks_and_subagents(claude, desk, phone):
    market = desk.root / "market"
    listing = {"name": "market", "owner": {"name": "shop"}, "plugins": [{"name": "ship", "source": "./ship"}]}
    write(market / ".claude-plugin/marketplace.json", json.dumps(listing))
    write(market / "ship/commands/now.md", "Ship it.")
    write(market / "ship/agents/a.md", "---\nname: checker\ndescription: Checks\n---\n")
    env = {name: str(value) for name, value in (desk.env | claude.env).items()}
    for arguments in (["marketplace", "add", market], ["install", "ship@market"]):
        subprocess.run(
            [CLAUDE, "plugin", *arguments], env=env, cwd=desk.home, check=True, capture_output=True
        )
    tool, held = messages_api.tool, threading.Event()
    claude.api.script("Count the stock", [gate(held), text("Twelve in stock.")])
    claude.api.script(
        "organise",
        [tool("TaskCreate", subject="Count <b>", description="All of it")],
        [tool("TaskUpdate", taskId="1", status="completed")],
        [tool("Agent", description="Count", prompt="Count the stock", subagent_type="ship:checker")],
        [text("Organised.")],
    )
    session = ready(phone, claude.launch(env={"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}))
    assert {"/ship:now", "/compact"} <= set(inserts(session, "composer.commands"))
    (mention,) = inserts(session, "composer.mentions", query="check")
    session.deliver(f"{mention} organise")
    markup = wait_html(session, "Organised.")
    assert "agent_mention" in [record.get("attachment", {}).get("type") for record in session.pane.records()]
    assert '<li class="task done">Count &lt;b&gt;</li>' in markup
    seen = run_of(phone, markup)
    held.set()
    wait(lambda: "Twelve in stock." in seen(), "the subagent's reply")


def test_codexs_skills_and_subagents(codex, desk, phone):
    write(
        desk.folder("shop") / ".agents/skills/a/SKILL.md", "---\nname: ship\ndescription: Ships\n---\nBy sea."
    )
    spawn = responses_api.call("spawn_agent", task_name="count", message="Count") | {
        "namespace": "collaboration"
    }
    # The subagent inherits the prompt, and with it the script's next step.
    codex.api.script("organise", [spawn], [text("Organised.")])
    session = ready(phone, codex.launch())
    assert {"$ship", "/compact"} <= set(inserts(session, "composer.commands"))
    session.deliver("organise $ship")
    seen = run_of(phone, wait_html(session, "Organised."))
    assert "By sea." in json.dumps(codex.records())
    wait(seen, "the subagent's reply")
    assert "spawn_agent" not in seen()
    assert "Interrupted" not in seen()
