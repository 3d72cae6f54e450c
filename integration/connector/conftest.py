import pytest

from integration.rig.connector import Connector
from integration.rig.machine import Machine


@pytest.fixture
def connector(desk):
    """Serving HTTP, with the folder `shop` on offer."""
    connector = Connector(desk)
    shop = desk.folder("shop")
    (shop / "notes.txt").write_text("buy oats\n")
    connector.cli("connector", "add", shop)
    with connector:
        yield connector


@pytest.fixture
def machine(desk):
    with Machine(desk) as machine:
        yield machine
