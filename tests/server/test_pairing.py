from types import SimpleNamespace

import pytest

from farpane.access.codes import MISSES_PER_MINUTE
from farpane.access.devices import Devices
from farpane.access.pairing import CODE_MINUTES, Pairing
from farpane.refusal import Refusal

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Mobile/15E148 Safari/604.1"
ANDROID = "Mozilla/5.0 (Linux; Android 10; K) Chrome/130.0.0.0 Mobile Safari/537.36"


@pytest.fixture
def clock():
    return SimpleNamespace(now=1000.0)


@pytest.fixture
def pairing(state, clock):
    return Pairing(state, lambda: clock.now)


def refusal(pairing, code):
    with pytest.raises(Refusal) as refused:
        pairing.redeem(code, "")
    return refused.value.reason


@pytest.mark.parametrize(
    "retype",
    [str, str.lower, lambda code: f" {code.replace('-', ' ')}\n", lambda code: code.replace("-", "–")],
)
def test_a_code_works_once_however_it_is_typed(pairing, state, retype):
    code = pairing.invite("").code
    name, secret = pairing.redeem(retype(code), IPHONE)
    assert Devices(state).find(secret).name == name
    assert refusal(pairing, code) == "bad_code"


def test_a_code_expires(pairing, clock):
    code = pairing.invite("").code
    clock.now += CODE_MINUTES * 60
    assert refusal(pairing, code) == "bad_code"


def test_wrong_codes_pause_pairing_without_spending_the_right_one(pairing, clock):
    code = pairing.invite("").code
    assert {refusal(pairing, "wrong") for _ in range(MISSES_PER_MINUTE)} == {"bad_code"}
    assert refusal(pairing, code) == "rate_limited"
    clock.now += 60
    assert pairing.redeem(code, "")[0] == "browser"


def test_browsers_get_names_of_their_own(state):
    names = [Devices(state).add_browser(agent)[0] for agent in (IPHONE, ANDROID, IPHONE, "<b>")]
    assert names == ["iphone-safari", "android-chrome", "iphone-safari-2", "browser"]


def test_a_new_device_under_an_old_name_does_not_revive_the_old_one(state):
    devices = Devices(state)
    old = devices.find(devices.add_token("ci"))
    devices.revoke(devices.named("CI"))
    devices.add_token("ci")
    assert devices.named("ci").id != old.id


@pytest.mark.parametrize("name", ["", " ci", "a\nb", "\x1b[2J", "x" * 65, "\udcff"])
def test_a_token_needs_a_printable_name(state, name):
    with pytest.raises(Refusal, match="printable"):
        Devices(state).add_token(name)


def test_no_secret_is_stored(pairing, state, tmp_path):
    waiting = pairing.invite("").url.partition("=")[2]
    secrets = [waiting, Devices(state).add_token("ci"), pairing.redeem(pairing.invite("").code, "")[1]]
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert [secret for secret in secrets if secret.encode() in stored] == []
