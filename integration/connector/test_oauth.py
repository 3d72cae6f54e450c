import json
import re

import pytest
from playwright.sync_api import expect

from integration.rig.connector import REDIRECT, OfficialClient, query_of
from integration.rig.phone import Phone, chromium
from integration.rig.server import Refused, request
from integration.rig.waiting import wait


@pytest.fixture
def browser():
    with chromium() as browser:
        yield browser


async def read_notes(client):
    assert "read_file" in [tool.name for tool in (await client.list_tools()).tools]
    return (await client.call_tool("read_file", {"project": "shop", "path": "notes.txt"})).content[0].text


async def use_every_tool(client):
    calls = {
        "list_projects": {},
        "select_project": {"project": "shop"},
        "write_file": {"path": "a.txt", "content": "one\n" + "x" * 4_900_000},
        "edit_file": {"path": "a.txt", "old_text": "one", "new_text": "two"},
        "move_file": {"path": "a.txt", "to": "b.txt"},
        "delete_file": {"path": "b.txt"},
        "undo": {},
        "list_files": {},
        "search_files": {"text": "two"},
        "run_command": {"command": "head -1 b.txt"},
        "list_sessions": {},
        "read_replies": {"session": "none"},
        "read_file": {"path": "notes.txt"},
    }
    assert {tool.name for tool in (await client.list_tools()).tools} == calls.keys()
    return {tool: await client.call_tool(tool, arguments) for tool, arguments in calls.items()}


def test_a_tap_on_a_paired_phone_lets_the_official_client_in(connector, server, browser):
    with OfficialClient(connector) as client, Phone(browser) as phone, Phone(browser) as laptop:
        phone.visit(server.pair_url())
        results = client.start(use_every_tool)
        laptop.page.goto(client.link())
        number = laptop.page.locator(".number").inner_text()
        expect(laptop.page.get_by_role("main")).to_contain_text(re.compile("Claude.*localhost.*shop", re.S))

        phone.tap("Review")
        expect(phone.panel).to_contain_text(re.compile(f"Claude.*localhost.*shop.*{number}", re.S))
        assert not client.callbacks
        phone.tap("Approve")
        assert [tool for tool, result in results.result().items() if result.is_error] == ["read_replies"]
        said = {tool: result.content[0].text for tool, result in results.result().items()}
        assert (said["run_command"], said["read_file"]) == ("two\n[exit status 0]", "1\tbuy oats")
        assert [set(each) for each in client.callbacks] == [{"code", "state", "iss"}]
        expect(phone.button("Review")).to_be_hidden()

        def calls():
            entries = server.call("audit.list")["entries"]
            return [each["device"] for each in entries if "read_file" in each["action"]]

        assert wait(calls, "the call to be audited") == ["connector-claude"]


def test_a_code_from_the_terminal_lets_the_official_client_in(connector, browser):
    name = "<img src=x> $host"
    with OfficialClient(connector, name) as client, Phone(browser) as laptop:
        notes = client.start(read_notes)
        laptop.page.goto(client.link())
        expect(laptop.page.get_by_role("heading", level=1)).to_contain_text(name)
        laptop.page.get_by_role("textbox").fill("2222-2222")
        laptop.tap("Approve")
        expect(laptop.page.get_by_role("alert")).to_contain_text("wrong")

        code = re.search(r"type (\S+) there", connector.cli("connector", "status").stdout)[1]
        laptop.page.get_by_role("textbox").fill(code.lower())
        laptop.tap("Approve")
        assert "buy oats" in notes.result()
        assert [set(each) for each in client.callbacks] == [{"code", "state", "iss"}]

        connector.stop()
        connector.start()
        assert "buy oats" in client.start(read_notes, mode="legacy").result()
        assert "Last step: tools" in connector.cli("connector", "status").stdout


def test_discovery_leads_to_tokens_that_rotate_and_are_stored_as_digests(connector):
    for path in ("/register", "/token", "/mcp"):
        assert connector.post(path, json={}, headers={"Host": "other.example"}).status_code == 421
    challenge = connector.post("/mcp", json={})
    assert challenge.status_code == 401
    assert 'scope="connector"' in challenge.headers["www-authenticate"]
    metadata = re.search('resource_metadata="(.*?)"', challenge.headers["www-authenticate"])[1]
    resource = {"resource": f"{connector.url}/mcp", "authorization_servers": [connector.url]}
    for path in (metadata, "/.well-known/oauth-protected-resource"):
        assert connector.get(path).json().items() >= resource.items()
    issuer = connector.get("/.well-known/oauth-authorization-server").json()
    assert (issuer["issuer"], issuer["code_challenge_methods_supported"]) == (connector.url, ["S256"])
    assert "offline_access" in issuer["scopes_supported"]
    assert issuer["authorization_response_iss_parameter_supported"]

    first, second = connector.register().json(), connector.register(token_endpoint_auth_method="none").json()
    code = connector.approve(first)
    assert connector.exchange(first, code, code_verifier="w" * 43).json()["error"] == "invalid_grant"
    assert connector.exchange(second, code).json()["error"] == "invalid_grant"
    assert connector.exchange(first | {"client_secret": "guess"}, code).status_code == 401
    tokens = connector.exchange(first, code).json()
    assert connector.exchange(first, code).json()["error"] == "invalid_grant"
    other = connector.grant(second)
    assert "Last step: token" in connector.cli("connector", "status").stdout

    renewed = connector.refresh(first, tokens).json()
    assert connector.refresh(first, tokens).json()["error"] == "invalid_grant"
    stored = b"".join(path.read_bytes() for path in connector.home.rglob("*") if path.is_file())
    secrets = [code, first["client_secret"], renewed["access_token"], *renewed["refresh_token"].split(".")]
    assert [secret for secret in secrets if secret.encode() in stored] == []

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    assert "result" in connector.rpc(renewed["access_token"], "initialize", hello).json()
    for headers in ({}, {"MCP-Protocol-Version": "2025-06-18"}):
        assert connector.rpc(renewed["access_token"], headers=headers).json()["result"]["tools"]
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    for method in ("server/discover", "tools/list"):
        for headers in ({"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method}, {}):
            answer = connector.rpc(other["access_token"], method, {"_meta": meta}, headers).json()
            assert "result" in answer, (method, headers, answer)

    connector.post("/revoke", data={"client_id": second["client_id"], "token": other["refresh_token"]})
    assert connector.rpc(other["access_token"]).status_code == 401


def test_grants_and_devices_share_a_list_and_open_nothing_of_each_other(connector, server):
    client = connector.register().json()
    tokens = connector.grant(client)
    assert connector.rpc(server.token).status_code == 401
    for token in (tokens["access_token"], tokens["refresh_token"]):
        bearer = {"Authorization": f"Bearer {token}"}
        assert (
            server.http.post(f"{server.url}/rpc", json=request("ping", {}), headers=bearer).status_code == 401
        )
    for path in ("/", "/rpc", "/pair", "/sw.js", "/manifest.webmanifest"):
        assert connector.get(path, headers=server.authorization).status_code == 404
        assert connector.post(path, headers=server.authorization).status_code == 404

    (grant,) = [each for each in server.call("devices.list")["devices"] if each["kind"] == "connector"]
    assert connector.rpc(tokens["access_token"]).status_code == 200
    server.cli("devices", "revoke", grant["name"])
    assert connector.rpc(tokens["access_token"]).status_code == 401
    assert connector.refresh(client, tokens).json()["error"] == "invalid_grant"

    page = connector.authorize(client).headers["location"]
    (waiting,) = server.call("consents.watch")["requests"]
    server.call("consent.answer", request=waiting["id"], approve=False)
    with pytest.raises(Refused, match="request_gone"):
        server.call("consent.answer", request=waiting["id"], approve=True)
    denied = {"error": "access_denied", "state": "s", "iss": connector.url}
    assert query_of(connector.get(page).headers["location"]) == denied


def test_bad_requests_are_refused_and_strangers_are_bounded(connector):
    for uri in ("http://chat.example/back", "javascript:alert(1)", "https://a@chat.example/"):
        assert connector.register(redirect_uris=[uri]).json()["error"] == "invalid_redirect_uri"
    assert connector.register(client_name="x" * 20_000).status_code == 413
    assert connector.post("/register", content="{").status_code == 400
    client = connector.register(redirect_uris=[REDIRECT, "http://localhost/callback"], scope="any").json()
    assert connector.authorize(client, redirect_uri="http://localhost:4567/callback").status_code == 302
    for params in (
        {"redirect_uri": "https://other.example/callback"},
        {"code_challenge_method": "plain"},
        {"resource": "https://other.example/mcp"},
    ):
        assert connector.authorize(client, **params).status_code == 400

    earlier_code = connector.printed_code()
    page = connector.authorize(client).headers["location"]
    code = {"code": connector.printed_code()}
    assert connector.post(page, data=code, headers={"Cookie": ""}).status_code == 404
    assert connector.post(page, data=code, headers={"Origin": "https://other.example"}).status_code == 200
    assert [connector.post(page, data={"code": earlier_code}).status_code for _ in range(5)] == [403] * 4 + [
        303
    ]
    assert query_of(connector.post(page, data=code).headers["location"])["error"] == "access_denied"
    page = connector.authorize(client).headers["location"]
    assert query_of(connector.post(page, data={"deny": ""}).headers["location"])["error"] == "access_denied"

    assert [connector.register() for _ in range(31)][-1].status_code == 429
    assert "registration" in (status := connector.cli("connector", "status").stdout)
    assert "HTTP 429" in status
    connector.stop()
    trail = map(json.loads, connector.cli("audit", "--json").stdout.splitlines())
    assert [each["device"] for each in trail if each["outcome"] == "bad_code"] == [None] * 5
