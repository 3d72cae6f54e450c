from playwright.sync_api import expect

FIRST_LOAD_LIMIT = 50_000


def pairing_form(phone):
    return phone.page.get_by_role("textbox", name="Pairing code")


def test_the_cookie_alone_signs_a_browser_in(phone, new_phone, proxy):
    cookies = phone.context.cookies()
    assert all(cookie["httpOnly"] and cookie["value"] not in phone.stored() for cookie in cookies)
    installed = new_phone()
    installed.context.add_cookies(cookies)
    installed.visit(proxy.url)
    expect(installed.page.get_by_text("No agents running")).to_be_visible()


def test_a_new_browser_pairs_by_typed_code(server, new_phone):
    phone = new_phone()
    phone.page.goto(server.url)
    pairing_form(phone).fill("WRONG-CODE")
    phone.tap("Pair")
    expect(phone.page.get_by_role("alert")).to_contain_text("code")
    pairing_form(phone).fill(f" {server.invitation()['code'].lower()} ")
    phone.tap("Pair")
    expect(phone.page.get_by_text("No agents running")).to_be_visible()


def test_a_used_link_says_so_and_a_new_one_works_in_the_same_tab(server, new_phone):
    link = server.pair_url()
    new_phone().visit(link)
    late = new_phone()
    late.page.goto(link)
    expect(late.page.get_by_role("alert")).not_to_be_empty()
    late.visit(server.pair_url())
    assert "pair" not in late.page.url


def test_a_revoked_phone_is_told_and_forgets_the_sessions(demo_agent, phone, server):
    demo_agent.launch(folder="secret-project")
    expect(phone.row("secret-project")).to_be_visible()
    phone.set_hidden(True)
    phone.set_hidden(False)
    assert "secret-project" in phone.stored()
    server.cli("devices", "revoke", phone.page.evaluate("fetch('/device').then((it) => it.json())")["name"])
    expect(phone.page.get_by_text("Its access was revoked.")).to_be_visible()
    assert "secret-project" not in phone.stored()


def test_the_first_load_is_small_and_all_from_the_server(server, new_phone):
    phone, requests = new_phone(), []
    phone.context.on("request", lambda request: requests.append(request.url))
    phone.visit(server.pair_url())
    phone.wait("navigator.serviceWorker.controller !== null")
    assert all(url.startswith(server.url) for url in requests)

    files = {*requests, f"{server.url}/sw.js", f"{server.url}/manifest.webmanifest"} - {
        f"{server.url}/{path}" for path in ("pair", "device")
    }
    # Browsers take Brotli only over https and on localhost, so gzip is the worst case.
    sizes = [server.http.get(url, headers={"accept-encoding": "gzip"}).num_bytes_downloaded for url in files]
    assert sum(sizes) <= FIRST_LOAD_LIMIT
