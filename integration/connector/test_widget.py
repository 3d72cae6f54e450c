from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from playwright.sync_api import expect

from integration.rig.chat import Chat, offer
from integration.rig.phone import chromium

HOST = """([html, result]) => {
  const frame = document.createElement("iframe");
  const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; height: 0; border: 0";
  frame.srcdoc = html.replace("<style>", `<meta http-equiv="Content-Security-Policy" content="${policy}">$&`);
  window.tell = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  addEventListener("message", ({ data: { id, method, params } }) => {
    if (method === "ui/initialize") tell({ id, result: { hostContext: { theme: "light" } } });
    if (method === "ui/notifications/initialized")
      tell({ method: "ui/notifications/tool-result", params: result });
    if (method === "ui/notifications/size-changed") frame.style.height = `${params.height}px`;
  });
  document.body.append(frame);
}"""
MARKUP = 'return "<img src=x onerror=alert(1)>"'


def test_an_edit_is_drawn_in_a_host_page(desk, tmp_path):
    shop = desk.folder("shop")
    prices = "".join(f"price_{n} = {n}  # each\n" for n in range(1000))
    (shop / "cart.py").write_text(f"{prices}def label():\n    return None\n{prices}")
    offer(desk, shop)
    with Chat(desk, extensions=[advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]) as chat:
        tools = {tool.name: tool for tool in chat.portal.call(chat.client.list_tools).tools}
        uri = tools["edit_file"].meta["ui"]["resourceUri"]
        [widget] = chat.portal.call(chat.client.read_resource, uri).contents
        result = chat.begin("edit_file", path="cart.py", old_text="return None", new_text=MARKUP).result()
    assert widget.mime_type == APP_MIME_TYPE
    assert result.content[0].text == "Edited cart.py: +1 -1 lines."

    with chromium() as browser:
        page = browser.new_page(viewport={"width": 480, "height": 280})
        page.evaluate(HOST, [widget.text, result.model_dump(mode="json", by_alias=True)])
        frame = page.frame_locator("iframe")
        added = frame.locator(".line.add")
        expect(added).to_have_text(MARKUP)
        expect(added).to_have_attribute("data-n", "1002")
        expect(frame.locator(".line")).to_have_count(8)
        expect(frame.locator(".line").last).to_be_in_viewport()
        for theme, keyword in {"light": "rgb(138, 53, 196)", "dark": "rgb(208, 162, 247)"}.items():
            changed = {"method": "ui/notifications/host-context-changed", "params": {"theme": theme}}
            page.evaluate("(message) => tell(message)", changed)
            expect(added.locator(".k")).to_have_css("color", keyword)
            page.screenshot(path=tmp_path / f"{theme}.png")
