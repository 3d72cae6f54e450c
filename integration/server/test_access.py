import json
import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from farpane.server import routes
from farpane.server.signing_in import SIGNING_IN
from farpane.server.transfers import TRANSFERS
from integration.rig.server import Server, request
from integration.rig.waiting import wait

PING = request("ping", {})
ROUTES = [
    (method, path.replace("{path:path}", "sw.js"))
    for handler in (*routes.ROUTES, *SIGNING_IN, *TRANSFERS)
    for method in sorted(getattr(handler, "http_methods", set()) - {"HEAD"})
    for path in sorted(handler.paths)
]
OPEN = {"/", "/sw.js", "/health", "/pair", "/passkey/challenge", "/passkey/sign-in"}


def refusal(response):
    return response.status_code, response.json()["reason"]


def socket_refusal(server, headers, host="127.0.0.1"):
    """`host` goes in the Host header; the connection is always to the test's own server."""
    with (
        socket.create_connection(("127.0.0.1", server.port)) as ours,
        pytest.raises(InvalidStatus) as refused,
        connect(f"ws://{host}:{server.port}/rpc", sock=ours, additional_headers=headers),
    ):
        pass
    return refused.value.response.status_code, json.loads(refused.value.response.body)["reason"]


def test_the_link_pairs_one_browser_with_a_lasting_cookie(server, stranger):
    base, _, secret = server.pair_url().partition("/#pair=")
    assert base == server.url
    assert refusal(stranger.get("/device")) == (401, "unpaired")

    paired = stranger.post("/pair", json={"code": secret}, headers={"User-Agent": "iPhone Safari"})
    attributes = set(paired.headers["set-cookie"].lower().split("; "))
    assert {"httponly", "samesite=strict", "max-age=34560000"} <= attributes
    assert "secure" not in attributes

    server.kill()
    server.start()
    known = stranger.get("/device")
    assert known.json() == {"name": "iphone-safari"}
    assert known.headers["set-cookie"] == paired.headers["set-cookie"]
    assert refusal(stranger.post("/pair", json={"code": secret})) == (403, "bad_code")


def test_the_code_shown_at_the_start_can_be_typed(server, stranger):
    code = wait(lambda: server.log().partition("app, type ")[2][:9], "the code")
    assert stranger.post("/pair", json={"code": code.lower().replace("-", " ")}).status_code == 200


def test_guessing_codes_is_rate_limited(stranger):
    answers = [refusal(stranger.post("/pair", json={"code": f"guess {n}"})) for n in range(11)]
    assert answers == [(403, "bad_code")] * 10 + [(429, "rate_limited")]


def test_behind_https_the_link_is_the_public_one_and_the_cookie_is_secure(desk):
    server = Server(desk)
    (server.home / "config.toml").write_text('public_url = "https://desk.example"')
    with server:
        invitation = server.invitation()
        paired = server.http.post(f"{server.url}/pair", json=invitation, headers={"Host": "desk.example"})
    assert invitation["url"].startswith("https://desk.example/#pair=")
    assert "Secure" in paired.headers["set-cookie"].split("; ")


def test_loopback_alone_is_not_a_credential(server, stranger):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"farpane-{server.port}=wrong"}):
        for path in ("/rpc", "/rpc/", "/health/%2e%2e/rpc", "/rpc?/health"):
            assert refusal(stranger.post(path, json=PING, headers=headers)) == (401, "unpaired")
        closed = (
            stranger.request(method, path, headers=headers) for method, path in ROUTES if path not in OPEN
        )
        assert set(map(refusal, closed)) == {(401, "unpaired")}
        assert socket_refusal(server, headers) == (401, "unpaired")
    assert stranger.get("/health").status_code == 200


def test_a_cookie_works_only_from_our_own_page(server, stranger, cookie):
    ours = cookie | {"Origin": server.url}
    assert stranger.post("/rpc", json=PING, headers=ours).json()["result"] == {}
    with server.connect(ours) as phone:
        assert phone.call("ping") == {}
    for origin in ("https://other.example", f"http://127.0.0.1:{server.port + 1}", "null"):
        theirs = cookie | {"Origin": origin}
        assert refusal(stranger.post("/rpc", json=PING, headers=theirs)) == (403, "bad_origin")
        assert socket_refusal(server, theirs) == (403, "bad_origin")


def test_a_cookie_needs_a_json_content_type_and_a_token_does_not(server, stranger, cookie):
    def post(credential):
        return stranger.post(
            "/rpc", content=json.dumps(PING), headers=credential | {"Content-Type": "text/plain"}
        )

    assert refusal(post(cookie)) == (415, "not_json")
    assert post(server.authorization).json()["result"] == {}


def test_an_unknown_or_malformed_host_is_refused_on_every_route(server, stranger):
    for host in ("other.example", "127.0.0.1/health?"):
        headers = server.authorization | {"Host": host, "Origin": f"http://{host}"}
        assert {refusal(stranger.request(*route, headers=headers)) for route in ROUTES} == {(403, "bad_host")}
    matching = server.authorization | {"Origin": f"http://other.example:{server.port}"}
    assert socket_refusal(server, matching, host="other.example") == (403, "bad_host")


def test_revoking_closes_that_devices_sockets_and_the_last_leaves_the_server_locked(server, stranger, cookie):
    with server.connect(cookie) as phone, server.connect() as script:
        server.cli("devices", "revoke", "browser")
        assert wait(lambda: phone.close_code) == 4401
        assert script.call("ping") == {}
        server.cli("devices", "revoke", "rig")
        assert wait(lambda: script.close_code) == 4401
    for headers in ({}, cookie, server.authorization):
        assert refusal(stranger.get("/device", headers=headers)) == (401, "unpaired")
        assert socket_refusal(server, headers) == (401, "unpaired")
