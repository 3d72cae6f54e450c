from contextlib import closing

import pytest
from mcp.shared.auth import OAuthClientInformationFull

from farpane.connector.clients import IDLE_LIMIT, Clients
from farpane.connector.consents import LIFETIME, WAITING_LIMIT, Consents, authorization_code
from farpane.connector.grants import ACCESS_SECONDS, IDLE_SECONDS, RACE_SECONDS, Grants
from farpane.refusal import Refusal
from farpane.state import open_state

RESOURCE = "https://desk.example/mcp"


class Clock:
    now = 1_000_000_000

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def state(tmp_path):
    with closing(open_state(tmp_path)) as state:
        state.execute("PRAGMA synchronous = OFF")
        yield state


def test_tokens_expire_and_work_at_one_url(state, clock):
    grants = Grants(state, RESOURCE, clock)
    grant, tokens = grants.add("id", "Chat", "")
    elsewhere = Grants(state, "https://other.example/mcp", clock)
    assert (elsewhere.accessed_by(tokens.access), elsewhere.rotate(tokens.refresh)) == (None, None)
    assert (grants.accessed_by(tokens.access), grants.accessed_by(tokens.refresh)) == (grant, None)
    clock.now += ACCESS_SECONDS
    assert (grants.accessed_by(tokens.access), grants.refreshed_by(tokens.refresh)) == (None, grant)
    clock.now += IDLE_SECONDS
    assert grants.rotate(tokens.refresh) is None


def test_a_spent_refresh_token_counts_as_a_copy_once_a_race_is_ruled_out(state, clock):
    grants = Grants(state, RESOURCE, clock)
    grant, first = grants.add("id", "Chat", "")
    second = grants.rotate(first.refresh)
    third = grants.rotate(second.refresh)
    assert [grants.accessed_by(each.access) for each in (first, second, third)] == [None, grant, grant]
    assert grants.copied_from(second.refresh) is None
    clock.now += RACE_SECONDS
    assert [grants.copied_from(each.refresh) for each in (first, second, third)] == [grant, grant, None]


def test_a_flood_of_registrations_spares_clients_with_a_grant(state):
    clients = Clients(state)
    Grants(state, RESOURCE).add("0", "Chat", "")
    ids = [str(number) for number in range(IDLE_LIMIT + 3)]
    for id in ids:
        clients.add(OAuthClientInformationFull(client_id=id, client_name="\x1b\u202e"))
    assert [id for id in ids if not clients.find(id)] == ["1", "2"]
    assert clients.find("0").client_name == "Unnamed client"


def test_requests_are_bounded_and_expire(state, tmp_path, clock):
    consents = Consents(state, tmp_path, clock)
    first = consents.open("browser", "id", "Chat", "chat.example", "{}")
    assert consents.approved(authorization_code("browser")) is None
    consents.answer(first.id, approve=True)
    flood = [consents.open(str(n), "id", "Chat", "chat.example", "{}") for n in range(WAITING_LIMIT + 2)]
    assert consents.waiting().requests == flood[2:]
    assert consents.approved(authorization_code("browser")).request == first
    code = consents.invite(flood[-1].id)
    clock.now += LIFETIME
    assert consents.approved(authorization_code("browser")) is None
    with pytest.raises(Refusal, match="expired"):
        consents.redeem(flood[-1].id, code)
