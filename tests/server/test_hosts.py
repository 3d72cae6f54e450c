import socket

import pytest

from farpane.access.hosts import Hosts
from farpane.config import Config
from farpane.refusal import Refusal

PROXIED = Config(public_url="https://Desk.example/", allowed_hosts=("other-name.example",))


def verdict(host, origin=None, config=PROXIED, arrived_at="127.0.0.1"):
    try:
        Hosts(config).check(host, origin, arrived_at)
    except Refusal as refusal:
        return refusal.reason
    return "allowed"


@pytest.mark.parametrize(
    "host",
    ["localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:8277", "desk.example", "other-name.example:8443"],
)
def test_loopback_and_configured_hosts_are_allowed(host):
    assert verdict(host) == "allowed"


@pytest.mark.parametrize(
    "host",
    [
        *("", "other.example", "localhost.other.example", "127.0.0.1.other.example", "0.0.0.0", "192.0.2.7"),
        *("localhost/health", "localhost:80/x", "a@localhost", "localhost,localhost", "localhost:", "::1"),
        *("localhost\n", "localhost?", "localhost#", "[localhost]", "[127.0.0.1]", "2130706433"),
    ],
)
def test_other_and_malformed_hosts_are_refused(host):
    assert verdict(host) == "bad_host"


def test_a_widened_server_answers_to_its_own_address_and_name():
    lan = {"config": Config(host="0.0.0.0"), "arrived_at": "192.0.2.7"}
    name = socket.gethostname().partition(".")[0] + ".local"
    assert verdict("192.0.2.7:8277", **lan) == verdict(name, **lan) == "allowed"
    assert verdict("192.0.2.8:8277", **lan) == verdict(name) == "bad_host"


@pytest.mark.parametrize(
    ("host", "origin", "expected"),
    [
        ("localhost:8277", "http://localhost:8277", "allowed"),
        ("other-name.example:443", "https://other-name.example", "allowed"),
        ("127.0.0.1:8277", "https://desk.example", "allowed"),
        ("127.0.0.1:8277", "http://desk.example", "bad_origin"),
        ("desk.example", "http://desk.example", "bad_origin"),
        ("localhost:8277", "http://localhost:3000", "bad_origin"),
        ("localhost:8277", "http://localhost", "bad_origin"),
        ("localhost:8277", "https://other.example", "bad_origin"),
        ("localhost:8277", "null", "bad_origin"),
        ("localhost:8277", "", "bad_origin"),
    ],
)
def test_origin_must_be_our_own_page(host, origin, expected):
    assert verdict(host, origin) == expected
