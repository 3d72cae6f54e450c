import pytest

from integration.rig.remote import Remote


@pytest.fixture
def phone(server):
    with Remote(server) as phone:
        yield phone


@pytest.fixture
def pane(claude):
    return claude.launch()


@pytest.fixture
def session(phone, pane):
    """A real Claude Code, started by hand, as the phone sees it."""
    session = phone.session(pane)
    session.wait(lambda now: now["status"] == "idle" and now["conversation"], "to be ready")
    return session
