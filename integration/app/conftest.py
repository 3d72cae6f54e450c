import contextlib

import pytest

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
