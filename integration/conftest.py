import pytest

from integration.rig.claude import Claude
from integration.rig.codex import Codex
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.server import Server


@pytest.fixture
def desk():
    with Desk() as desk:
        yield desk


@pytest.fixture
def claude(desk):
    with Claude(desk) as claude:
        yield claude


@pytest.fixture
def codex(desk):
    with Codex(desk) as codex:
        yield codex


@pytest.fixture
def server(desk):
    with Server(desk) as server:
        yield server


@pytest.fixture
def demo_agent(desk):
    return DemoAgent(desk)
