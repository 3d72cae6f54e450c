import httpx
import pytest


@pytest.fixture
def stranger(server):
    """An HTTP client on loopback with no credential."""
    with httpx.Client(base_url=server.url, trust_env=False, verify=False) as client:
        yield client


@pytest.fixture
def cookie(server):
    """The header that a paired browser sends."""
    paired = httpx.post(f"{server.url}/pair", json={"code": server.invitation()["code"]}, trust_env=False)
    return {"Cookie": paired.headers["set-cookie"].partition(";")[0]}
