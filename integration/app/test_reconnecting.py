from playwright.sync_api import expect

from integration.rig.messages_api import text, tool
from integration.rig.waiting import wait


def test_a_dead_socket_is_replaced_on_waking_with_no_gap_or_repeat(claude, pane, phone, proxy):
    claude.api.script("make a file", [tool("Bash", command="touch a.txt")])
    pane.send("turn 0")
    expect(phone.replies).to_have_count(1)
    phone.set_hidden(True)
    proxy.stall()
    for turn in range(1, 4):
        # Each fills more than a page, so the newest page alone would leave a gap.
        claude.api.script(f"turn {turn}", [text(f"Reply {turn}.\n\n" + "Some *more* words.\n\n" * 1000)])
        pane.send(f"turn {turn}")
        pane.wait(lambda turn=turn: f"Reply {turn}." in pane.transcript().read_text(), "the reply")
        pane.wait_status("idle")
    pane.send("make a file")
    pane.wait_status("waiting")
    expect(phone.said).to_have_count(1)

    phone.set_hidden(False)
    expect(phone.sheet).to_contain_text("touch a.txt")
    expect(phone.said).to_have_text(["turn 0", "turn 1", "turn 2", "turn 3", "make a file"])
    expect(phone.replies).to_have_count(4)


def test_each_kind_of_trouble_has_its_own_message_and_passes_by_itself(demo_agent, phone, proxy):
    demo_agent.launch()
    expect(phone.row("shop")).to_be_visible()

    proxy.cut()
    expect(phone.connection).to_contain_text("Can’t reach Farpane")
    expect(phone.connection).to_contain_text("Last updated")
    expect(phone.row("shop")).to_be_visible()

    proxy.intercept(200, "text/html", "<h1>Hotel Wi-Fi</h1>")
    expect(phone.connection).to_contain_text("sign-in page or proxy")

    proxy.intercept(401, "application/json", '{"reason": "unpaired", "message": "Not paired."}')
    expect(phone.page.get_by_role("heading", name="Pair this device")).to_be_visible()

    proxy.mend()
    expect(phone.row("shop")).to_be_visible()
    expect(phone.connection).to_be_hidden()


def test_it_never_gives_up(new_phone, proxy):
    phone, attempts = new_phone(), []
    phone.page.clock.install()
    phone.visit(proxy.pair_url())
    phone.page.on("websocket", lambda socket: attempts.append(socket))
    proxy.cut()
    expect(phone.connection).to_contain_text("Can’t reach Farpane")
    wait(lambda: phone.page.clock.run_for(10_000) or len(attempts) > 120, "ten minutes of attempts")
    proxy.mend()
    expect(phone.connection).to_be_hidden()


def test_the_app_opens_offline_to_its_last_list(demo_agent, phone, proxy):
    demo_agent.launch()
    expect(phone.row("shop")).to_be_visible()
    phone.wait("navigator.serviceWorker.controller !== null")
    proxy.cut()
    phone.go_offline()
    expect(phone.connection).to_contain_text("You’re offline")
    phone.page.reload()
    expect(phone.connection).to_contain_text("Last updated")
    expect(phone.row("shop")).to_be_visible()


def test_a_page_from_the_server_wins_over_the_stored_one_but_a_tunnels_error_does_not(phone, proxy):
    phone.wait("navigator.serviceWorker.controller !== null")
    proxy.intercept(200, "text/html", "<h1>A newer app</h1>")
    phone.page.reload()
    expect(phone.page.get_by_role("heading")).to_have_text("A newer app")
    proxy.intercept(502, "text/html", "<h1>Bad gateway</h1>")
    phone.page.reload()
    expect(phone.connection).to_contain_text("Can’t reach Farpane")
