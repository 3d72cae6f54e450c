import pytest

from integration.rig.machine import Machine


@pytest.fixture
def machine(desk):
    with Machine(desk) as machine:
        yield machine
