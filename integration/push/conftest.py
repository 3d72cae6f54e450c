import pytest

from integration.rig.push_service import PushService
from integration.rig.remote import Remote
from integration.rig.server import Server


@pytest.fixture
def service(desk):
    with PushService(desk) as service:
        yield service


@pytest.fixture
def config():
    """Typing into a pane is how these tests raise dialogs, so by default it holds nothing."""
    return "push_hold = 0"


@pytest.fixture
def server(desk, service, config):
    server = Server(desk, service.env)
    (server.home / "config.toml").write_text(config)
    with server:
        yield server


@pytest.fixture
def inbox(server, service):
    return service.subscribe(server.call)


@pytest.fixture
def remote(server):
    with Remote(server) as remote:
        yield remote
