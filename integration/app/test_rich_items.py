from playwright.sync_api import expect

from integration.rig.messages_api import text, tool
from tests.history.kit import reply, user, write

FLOW = """```mermaid
flowchart LR
  A[Cart] --> B{In stock?}
  B -->|yes| C["Charge <img src='/probe' onerror='window.ran=1'>"]
  B -->|no| D[Back order]
  click A "javascript:window.ran=1"
```"""

FILM = """async () => {
    const canvas = document.createElement("canvas");
    const pen = canvas.getContext("2d");
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
    const parts = [];
    recorder.ondataavailable = ({ data }) => data.size && parts.push(data);
    recorder.start(50);
    while (parts.length < 3) {
        pen.fillRect(0, 0, 300, 150);
        await new Promise(requestAnimationFrame);
    }
    recorder.stop();
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}"""


def read(desk, phone, proxy, *replies):
    write(desk.home / ".claude", "rich", user("Show me"), *map(reply, replies))
    phone.page.goto(f"{proxy.url}/#/conversation/rich")


def test_a_diagram_is_an_inert_picture_and_a_broken_one_stays_as_source(desk, phone, proxy):
    requests = []
    phone.context.on("request", lambda request: requests.append(request.url))
    read(desk, phone, proxy, FLOW, "```mermaid\nflowchart LR\n  A --> --> [\n```")
    diagram = phone.page.get_by_role("button", name="Diagram at full size").locator("img")
    expect(diagram).to_be_visible()
    assert diagram.evaluate("(image) => image.decode().then(() => decodeURIComponent(image.src))").count(
        "Cart"
    )
    expect(phone.replies.last).to_contain_text("could not be drawn")
    expect(phone.replies.last.locator("pre")).to_be_visible()
    phone.audit()
    phone.tap("Show the source")
    expect(phone.replies.first.locator("pre")).to_be_visible()
    assert phone.page.evaluate("window.ran") is None
    assert not [url for url in requests if "probe" in url and not url.startswith("data:")]


def test_code_and_replies_are_copied_and_tasks_are_ticked_without_loading_mermaid(desk, phone, proxy):
    read(desk, phone, proxy, "- [x] Count\n- [ ] Round\n\n```sh\necho '<a>' &&\n  exit\n```")
    expect(phone.replies.locator(".task.done")).to_have_text("Count")
    phone.audit()
    phone.tap("Copy")
    assert phone.clipboard() == "echo '<a>' &&\n  exit"
    phone.tap("Copy the reply")
    assert phone.clipboard().startswith("Count\nRound\n")
    expect(phone.page.locator("script[src*=mermaid]")).to_have_count(0)


def test_a_to_do_list_is_an_open_checklist(desk, phone, proxy):
    states = {"Count": "completed", "Round": "in_progress", "Ship": "pending"}
    call = tool("TodoWrite", todos=[{"content": name, "status": state} for name, state in states.items()])
    record = {"type": "assistant", "message": {"content": [call | {"id": "toolu_1"}]}}
    write(desk.home / ".claude", "plan", user("Plan it"), record)
    phone.page.goto(f"{proxy.url}/#/conversation/plan")
    expect(phone.page.locator(".task.active")).to_be_visible()
    expect(phone.page.locator(".task")).to_have_text(list(states))
    phone.audit()


def test_a_subagents_run_opens_under_its_call(claude, pane, phone):
    delegate = tool("Agent", description="Check", prompt="count the stock", subagent_type="general-purpose")
    claude.api.script("delegate", [delegate], [text("On it.")])
    claude.api.script("count the stock", [tool("Bash", command="echo 42")], [text("There are **42**.")])
    phone.send("delegate")
    expect(phone.replies.first).to_have_text("On it.")
    phone.page.locator("[data-tool=agent] > summary").tap()
    run = phone.page.locator(".run")
    expect(run.locator(".tool .subject")).to_have_text("echo 42")
    expect(run.locator("strong")).to_have_text("42")
    phone.audit()


def test_media_that_a_turn_writes_appear_and_leave_a_placeholder_when_they_go(claude, pane, phone):
    drawn = pane.desk.folder("drawn")
    (drawn / "chart.png").write_bytes(phone.picture(320, 180))
    (drawn / "clip.webm").write_bytes(bytes(phone.page.evaluate(FILM)))
    draw = tool("Bash", command="cp ../drawn/chart.png ../drawn/clip.webm .")
    claude.api.script("draw", [draw], [text("Drawn.")])
    phone.send("draw")
    phone.answer("Yes")
    chart = phone.page.get_by_role("img", name="chart.png")
    expect(chart).to_have_js_property("naturalWidth", 320)
    expect(phone.page.locator("video[controls]")).to_have_js_property("videoWidth", 300)
    phone.audit()
    (pane.cwd / "chart.png").unlink()
    chart.evaluate("(image) => { image.src += '&again' }")
    expect(phone.page.locator(".chip.deleted")).to_have_text("chart.png")
