import re

from integration.rig.waiting import wait


def test_the_page_is_revalidated_and_its_assets_are_kept(stranger):
    page = stranger.get("/")
    assert page.headers["cache-control"] == "no-cache"
    unchanged = stranger.get("/", headers={"If-None-Match": "W/" + page.headers["etag"]})
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    script = stranger.get("/" + re.search(r"assets/[\w.-]+\.js", page.text)[0])
    assert "immutable" in script.headers["cache-control"]
    assert script.headers["content-type"].startswith("text/javascript")


def test_the_best_accepted_encoding_is_sent(stranger):
    offers = ("gzip, br", "gzip, br;q=0", "identity")
    sent = [stranger.head("/sw.js", headers={"Accept-Encoding": offer}).headers for offer in offers]
    assert [headers.get("content-encoding") for headers in sent] == ["br", "gzip", None]
    assert len({headers["etag"] for headers in sent}) == 3


def test_only_the_apps_files_are_served(server, stranger):
    paths = (
        "/%2e%2e/config.py",
        "/assets/%2e%2e/%2e%2e/state.py",
        "/assets",
        "/a%00.js",
        f"/{'a' * 5000}.js",
    )
    assert {stranger.get(path, headers=server.authorization).status_code for path in paths} == {404}


def test_pages_and_refusals_alike_carry_the_strict_policy(stranger):
    for path in ("/", "/device"):
        policy = stranger.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert not re.search(r"unsafe|\*|http", policy)


def test_a_bad_request_gets_a_reason_and_logs_no_traceback(server, stranger):
    responses = [
        stranger.post("/pair", content=b"\xff{"),
        stranger.post("/pair", json={"code": 7}),
        stranger.post("/pair", content=b"x" * 2_000_000),
        stranger.get("/pair"),
    ]
    reasons = [response.json()["reason"] for response in responses]
    assert reasons == ["invalid_request", "invalid_request", "too_large", "wrong_method"]
    assert "File " not in server.log()


def test_a_posted_notification_has_no_body(server, stranger):
    response = stranger.post("/rpc", json={"jsonrpc": "2.0", "method": "ping"}, headers=server.authorization)
    assert (response.status_code, response.content) == (204, b"")


def test_a_socket_outlives_bad_frames(server):
    with server.connect() as phone:
        for frame in ("{", b"\xff", ""):
            phone.socket.send(frame)
        wait(lambda: len(phone.strays) == 3, "three refusals")
        refusals = [(stray["id"], stray["error"]["data"]["reason"]) for stray in phone.strays]
        assert refusals == [(None, "parse_error")] * 3
        assert phone.call("ping") == {}


def test_a_burst_of_calls_is_answered_in_full(server):
    with server.connect() as phone:
        calls = [phone.begin("ping") for _ in range(2000)]
        assert all("result" in call.result(30) for call in calls)
