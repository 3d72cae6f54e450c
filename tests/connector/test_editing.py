import random

import pytest

from farpane.connector.tools.editing import edited
from farpane.refusal import Refusal


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_leaves_every_other_byte_alone(seed):
    chance = random.Random(seed)
    pieces = ["a", "é", "\n", "\r\n", "\t", ".*", "\\1", "\u2028"]
    before, after = ("".join(chance.choices(pieces, k=30)) for _ in range(2))
    data = f"{before}[old]{after}".encode()
    assert edited(data, "[old]", "\\g<0>", every=False) == f"{before}\\g<0>{after}".encode()


@pytest.mark.parametrize(
    ("old", "new", "every", "reason"),
    [("aa", "b", False, "ambiguous"), ("", "b", True, "no_match"), ("a", "b" * 2_000_000, True, "too_large")],
    ids=["overlapping", "empty", "multiplied"],
)
def test_a_doubtful_edit_is_refused(old, new, every, reason):
    with pytest.raises(Refusal) as refused:
        edited(b"aaa", old, new, every)
    assert refused.value.reason == reason


def test_every_match_is_replaced_whatever_its_line_ending():
    assert edited(b"a\r\nb a\nb\r\n", "a\nb", "c\nd", every=True) == b"c\r\nd c\r\nd\r\n"
