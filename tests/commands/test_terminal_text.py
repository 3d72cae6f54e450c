import pytest

from farpane.cli.naming import named
from farpane.refusal import Refusal
from farpane.render.markdown import markdown
from farpane.render.transcription import as_text

SESSIONS = [
    {"id": "ab12", "pane": "%1", "project": "Shop", "host": None},
    {"id": "cafe", "pane": "%12", "project": "blog\x1b[2J", "host": None},
    {"id": "ab99", "pane": "%3", "project": "caf", "host": None},
    {"id": "abc:ab12", "pane": "%1", "project": "shop", "host": "abc"},
]


@pytest.mark.parametrize(("name", "id"), [("ab1", "ab12"), ("%1", "ab12"), ("shop", "ab12"), ("%12", "cafe")])
def test_a_session_is_named_by_id_prefix_pane_or_project(name, id):
    assert named(SESSIONS, name)["id"] == id


@pytest.mark.parametrize("name", ["abc:ab", "abc:%1", "ABC:Shop"])
def test_another_machines_session_is_named_after_its_host(name):
    assert named(SESSIONS, name)["id"] == "abc:ab12"


@pytest.mark.parametrize("name", ["ab", "caf", None, "sho"])
def test_a_name_that_fits_several_or_none_is_refused(name):
    with pytest.raises(Refusal) as refused:
        named(SESSIONS, name)
    assert "\x1b" not in refused.value.message


def test_an_empty_name_is_not_the_only_session():
    with pytest.raises(Refusal):
        named(SESSIONS[:1], "")


def test_a_reply_keeps_its_lines():
    reply = "# Plan\n\n**a** *b* <c>\n`d`\n`e`\n\n- one\n- two\n\n"
    reply += "```python\nif a:\n\n    b\n```\n\n|f|g|\n|-|-|\n|1|2|"
    lines = ["Plan", "a b <c>", "d", "e", "- one", "- two", "if a:", "", "    b", "f | g", "1 | 2"]
    assert as_text(markdown(reply)).split("\n") == lines


def test_a_diff_keeps_its_signs():
    assert as_text('<div class="line del">a</div><div class="line add">b</div>') == "-a\n+b"


def test_no_escape_code_gets_through():
    assert as_text("<p>a\x1b]52;c;eA==\x07b\x1b[2Jc\x9bd</p>") == "abcd"
