from contextlib import closing

import pytest

from farpane.machines.addresses import Addresses
from farpane.machines.ssh import link_command
from farpane.refusal import Refusal
from farpane.state import open_state


@pytest.fixture
def addresses(tmp_path):
    with closing(open_state(tmp_path)) as state:
        yield Addresses(state)


@pytest.mark.parametrize("destination", ["desk", "me@desk.test", "ssh://me@[::1]:2222", "me@fe80::1%eth0"])
def test_a_name_is_the_same_in_any_case(addresses, destination):
    addresses.add("Desk", destination, "farpane")
    with pytest.raises(Refusal, match="already a host desk"):
        addresses.add("DESK", "other", "farpane")
    assert [(each.name, each.destination) for each in addresses.all()] == [("desk", destination)]
    addresses.remove("dEsk")
    assert addresses.all() == []


@pytest.mark.parametrize(
    ("name", "destination", "reason"),
    [
        *((name, "desk", "bad_name") for name in ("", "a:b", "a b", "-a", "a" * 33, "a\n")),
        *(("a", where, "bad_destination") for where in ("", "-oProxyCommand=x", "a b", "a;b", "$(a)", "a\n")),
    ],
)
def test_what_could_be_misread_is_refused(addresses, name, destination, reason):
    with pytest.raises(Refusal) as refused:
        addresses.add(name, destination, "farpane")
    assert (refused.value.reason, addresses.all()) == (reason, [])


def test_the_far_shell_expands_only_a_leading_tilde(addresses):
    command = link_command(addresses.add("desk", "desk", "~/my $tools/farpane"))
    assert command[command.index("--") :] == ["--", "desk", "~/'my $tools/farpane'", "rpc", "--stdio"]
