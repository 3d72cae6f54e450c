import contextlib

import pytest
from playwright.sync_api import expect

from integration.rig.phone import Phone, chromium
from integration.rig.proxy import Proxy


# No wider than a module: while Playwright runs, its event loop keeps other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_phone(browser):
    with contextlib.ExitStack() as phones:
        yield lambda **options: phones.enter_context(Phone(browser, **options))


@pytest.fixture
def proxy(server):
    with Proxy(server) as proxy:
        yield proxy


@pytest.fixture
def phone(proxy, new_phone):
    """Paired, at the list, and connected through `proxy`."""
    phone = new_phone()
    phone.visit(proxy.pair_url())
    return phone


@pytest.fixture
def pane(claude, phone):
    """Claude Code, started by hand and open on the phone."""
    pane = claude.launch("shop")
    phone.open("shop")
    return pane


@pytest.fixture
def configure(server, phone):
    """Restarts the server with this config.toml."""

    def restart(config):
        server.stop()
        expect(phone.connection).to_be_attached()
        (server.home / "config.toml").write_text(config)
        server.start()
        expect(phone.connection).not_to_be_attached()

    return restart


@pytest.fixture
def demo_pane(demo_agent, phone):
    """The demo agent, open on the phone. It starts faster than Claude Code."""
    pane = demo_agent.launch()
    phone.open("shop")
    return pane
