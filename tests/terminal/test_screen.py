import random

import pytest

from farpane.terminal.screen import PLAIN, Style, parse
from farpane.terminal.wrapping import squash, unwrap


@pytest.mark.parametrize(
    ("codes", "style"),
    [
        ("1;2;3;4;7;9", Style(None, None, True, True, True, True, True, True)),
        ("1;2;22", PLAIN),
        ("31;102", Style(1, 10)),
        ("38;5;153;48;2;1;2;255;1", Style(153, "#0102ff", bold=True)),
        ("38:2::1:2:3", Style("#010203")),
        ("4:3;58;5;1", Style(underline=True)),
        ("4;4:0", PLAIN),
        ("31;39;41;49", PLAIN),
        ("1;", PLAIN),
    ],
)
def test_reads_styles(codes, style):
    assert parse(f"\x1b[{codes}mx").lines[0].style == style


def test_a_style_carries_over_to_the_next_row():
    assert parse("\x1b[2ma\r\n  b").lines[1].style.dim


def test_links_and_other_escapes_leave_only_their_text():
    assert parse("\x1b]8;;https://a.example\x1b\\docs\x1b]8;;\x07\x1b[2K!").lines[0].text == "docs!"


def test_any_input_gives_every_letter_a_style():
    rng = random.Random(1)
    pieces = ["\x1b[", "\x1b]", "\x1b", "m", ";", ":", "38", "2", "5", "999999", "\n", " ", "a", "漢", "\x07"]
    for _ in range(2000):
        for line in parse("".join(rng.choices(pieces, k=30))).lines:
            assert len(line.styles) >= len(line.text)
            assert "\x1b" not in line.text


def test_a_word_cut_by_the_edge_is_rejoined():
    assert (
        unwrap(["  go to /a/very/lo", "  ng/path/name/ok now"], edge=18)
        == "go to /a/very/long/path/name/ok now"
    )
    assert unwrap(["  exactly this far", "  and on"], edge=18) == "exactly this far and on"


def test_squash_ignores_what_a_terminal_cannot_show():
    assert squash("e\u0301 a\u200b\n\tb") == squash("éab")


def test_a_row_keeps_a_last_no_break_space_since_guards_compare_it_with_the_terminals():
    assert parse("❯\xa0  ").lines[0].text == "❯\xa0"
