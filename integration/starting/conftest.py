import pytest

from integration.rig.herdr_desk import HerdrDesk
from integration.rig.remote import Remote


@pytest.fixture
def desk():
    with HerdrDesk() as desk:
        desk.open(backend="tmux")  # so that tmux is running too, and reads no config of this machine's
        yield desk


@pytest.fixture
def phone(server):
    with Remote(server) as phone:
        yield phone
