import base64
import json

import pytest
from msgspec.structs import replace

from farpane.agents.reading import Shown
from farpane.push import notices
from farpane.push.endpoints import NO_CONTACT, audience, contact, is_allowed
from farpane.push.occasions import Course, Occasion, Wait
from farpane.refusal import Refusal
from farpane.wire.dialogs import Tab
from farpane.wire.sessions import Session

COMMAND = Shown("permission", "Bash command", subject="make\nall")
TABS = Tab("Store", True, False), Tab("Cache", False, False)


def follow(*steps, course=None):
    """Each step is a time, and a status or a dialog with its stamp."""
    course = course or Course()
    for now, seen, *stamp in steps:
        blocked = isinstance(seen, Shown)
        course = course.after(
            "blocked" if blocked else seen, Wait.of(seen, *stamp) if blocked else None, now, 30
        )
    return course.occasion


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (COMMAND, replace(COMMAND, subject="make all", selected=2, position="1 of 2")),
        (COMMAND, replace(COMMAND, subject="all", clipped=True)),
        (Shown("unknown"), COMMAND),
        (
            Shown("question", question="Which store?", tabs=TABS),
            Shown("question", question="Which cache?", tabs=(Tab("Store", False, True), TABS[1])),
        ),
    ],
)
def test_a_dialog_that_is_redrawn_or_moved_through_is_one_occasion(first, then):
    assert follow((1, first, 7), (2, "unknown"), (3, then, 7), (4, first, 7)) == Occasion("dialog", 1)


@pytest.mark.parametrize(
    "steps",
    [
        [(1, COMMAND, 7), (3, COMMAND, 8)],
        [(1, COMMAND, 7), (3, replace(COMMAND, subject="make clean"), 7)],
        [(1, COMMAND, None), (2, "working"), (3, COMMAND, None)],
    ],
)
def test_the_next_dialog_is_another_occasion(steps):
    assert follow(*steps) == Occasion("dialog", 3)


def test_a_turn_counts_if_it_was_long_or_came_through_the_outbox():
    assert follow((100, "working"), (129, "idle")) is None
    assert follow((100, "working"), (130, "idle"), (140, "idle")) == Occasion("turn", 130)
    assert follow((100, "working"), (101, "idle"), course=Course(prompted=99)) == Occasion("turn", 101)
    assert follow((100, "working"), (101, "idle"), course=Course(prompted=50)) is None


def test_rejecting_a_dialog_or_starting_again_leaves_no_occasion():
    assert follow((100, "working"), (101, COMMAND, 7), (200, "idle")) is None
    assert follow((100, "working"), (200, "idle"), (201, "working")) is None


def test_a_push_fits_apples_limits_and_says_nothing_of_the_work():
    huge = "🙂\n" * 2500
    session = Session(
        "0123456789ab", "x", huge, "tmux", "%12", "/secret", huge, "secret", "idle", 0, None, None
    )
    many = [replace(session, project=f"{number}{huge}") for number in range(50)]
    for notice in (
        notices.needs_you(session),
        notices.finished([session]),
        notices.finished(many),
        notices.trial("r"),
    ):
        payload = notice.payload("https://" + "a" * 260, 99)
        assert len(payload.encode()) < 3000
        assert "secret" not in payload
        assert "\n" not in json.loads(payload)["notification"]["title"]
        topic = notice.headers["Topic"]
        assert base64.urlsafe_b64encode(base64.urlsafe_b64decode(topic)).decode() == topic[:32]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.0.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd7a::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_no_private_address_is_allowed(address):
    assert not is_allowed(address, 443)
    assert not is_allowed(address, 443, loopback_port=8443)


def test_public_addresses_and_the_named_mock_are_allowed():
    assert all(is_allowed(address, 443) for address in ("17.0.0.1", "2620:149::1", "64:ff9b::1100:1"))
    assert is_allowed("127.0.0.1", 8443, loopback_port=8443)
    assert not is_allowed("10.0.0.1", 8443, loopback_port=8443)
    assert audience("https://Web.Push.Apple.com:443/abc") == "https://web.push.apple.com"


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://a.com",
        "https://",
        "https://[",
        "https://a.com:x",
        "https://u@a.com",
        "https://a.com/\r\nb",
    ],
)
def test_a_malformed_endpoint_is_refused(endpoint):
    with pytest.raises(Refusal, match="push endpoint"):
        audience(endpoint)


def test_the_contact_is_the_first_public_name():
    assert contact(None, "https://Desk.tail1.ts.net:8443/") == "https://desk.tail1.ts.net"
    private = (
        "http://localhost:1",
        "https://mac.local",
        "https://a.invalid",
        "https://10.0.0.12",
        "https://[::1]",
    )
    assert contact(*private) == NO_CONTACT
