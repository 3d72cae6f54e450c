import pytest

from farpane.agents.codex.evidence import Title, candidates
from farpane.agents.codex.threads import Thread

A, B, C, FRESH = (f"01a2d615-28c8-77e0-a1b3-{letter * 12}" for letter in "abcd")
THREADS = {
    A: Thread("/srv/shop/src", "Fix the cart", ungated=False, aside=False),
    B: Thread("/srv/api", "Fix the cart", ungated=False, aside=False),
    C: Thread("/srv/api", "a | b, and a good deal more\nthan fits", ungated=False, aside=False),
    "helper": Thread("/srv/shop", "Fix the cart", ungated=False, aside=True),
}


@pytest.mark.parametrize(
    ("title", "fitting"),
    [
        ("Fix the cart | shop", {A}),
        ("⠹ Fix the cart | api", {B}),
        ("[ ! ] Action Required | Fix the cart | srv", {A, B}),
        ("a | b, and a good deal more th... | api", {C}),
        ("shop", {FRESH}),
        ("Something else | shop", set()),
    ],
)
def test_strikes_out_the_threads_that_contradict_the_title(title, fitting):
    assert candidates(Title.read(title), [*THREADS, FRESH], THREADS, named=True) == fitting


def test_a_title_of_the_user_s_own_design_proves_nothing_but_an_id():
    assert candidates(Title.read("shop"), [A, B], THREADS, named=False) == {A, B}
    assert candidates(Title.read(f"{B[:29]}... | shop"), [A, B], THREADS, named=False) == {B}
