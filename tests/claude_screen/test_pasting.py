import random
import re

from farpane.agents.claude.pasting import field_pastes, message_pastes

PIECES = ["word", " ", "\n", "\t", "\\", "!", "漢", "🛒", "👨‍👩‍👧", "e\u0301", "/tmp/shot.png", "x" * 500]


def test_pastes_add_up_to_the_text_and_each_is_small_enough_to_stay_verbatim():
    rng = random.Random(1)
    for _ in range(300):
        text = "a" + "".join(rng.choices(PIECES, k=rng.randint(0, 60)))
        pastes = message_pastes(text)
        assert "".join(pastes) == text.rstrip() + " "
        for paste in pastes:
            assert len(paste.replace("\t", "    ").encode("utf-16-le")) <= 1600
            assert paste.count("\n") <= 2
            assert not re.search(r"^[\u200d\u0301]|\u200d$|\.png\s*$", paste)


def test_no_control_character_can_end_a_paste():
    assert message_pastes("a\x1b[201~\x9b\r\nb\x03") == ("a[201~\nb ",)


def test_a_leading_bang_is_never_first_whatever_hides_it():
    for text in ("!ls", "\n\n!ls", "\x00!ls", "\u202e!ls", "\u200b!ls"):
        assert message_pastes(text)[0].replace("\u200b", "").startswith(" ")


def test_an_answer_gains_a_space_only_where_enter_would_edit():
    assert field_pastes("two nodes") == ("two nodes",)
    assert field_pastes("C:\\") == ("C:\\ ",)
