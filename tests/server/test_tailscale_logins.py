import pytest

from farpane.access.tailscale import TailscaleLogins
from farpane.refusal import Refusal

TRUSTED = ["Me@example.com", "é@example.com"]


def verdict(trusted, given, came_from="127.0.0.1", arrived_at="127.0.0.1"):
    try:
        TailscaleLogins(trusted).check(given, came_from, arrived_at)
    except Refusal as refusal:
        return refusal.reason
    return "ok"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["me@EXAMPLE.com"], "ok"),
        (["=?utf-8?q?=C3=A9@example.com?="], "ok"),
        ([], "no_tailscale_login"),
        (["me@example.com", "other@example.com"], "no_tailscale_login"),
        ([""], "bad_tailscale_login"),
        (["me@example.com.example"], "bad_tailscale_login"),
        (["=?nonsense?b?!?="], "bad_tailscale_login"),
    ],
)
def test_only_a_listed_login_passes(given, expected):
    assert verdict(TRUSTED, given) == expected
    assert verdict([], given) == "ok"


def test_the_header_counts_only_from_this_machine():
    assert verdict(TRUSTED, TRUSTED[:1], "192.0.2.7", "192.0.2.1") == "no_tailscale_login"
    assert verdict(TRUSTED, TRUSTED[:1], "192.0.2.1", "192.0.2.1") == "ok"
