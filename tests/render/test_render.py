import random

import pytest

from farpane.agents.transcripts import (
    Change,
    Code,
    Fields,
    Hunk,
    Message,
    Notice,
    Prose,
    Reply,
    Thinking,
    ToolCall,
    ToolResult,
)
from farpane.render.code import code_block
from farpane.render.markdown import markdown
from farpane.render.tools import call_detail
from tests.conversations.kit import render
from tests.render.kit import Inert

PIECES = [
    "<script>", "<img src=x onerror=a>", "[a](javascript:b)", "![a](http://localhost/b)", "[a](/rpc)",
    "[![a](http://localhost/b)](https://localhost/c)", "<data:a>", '[a](http://localhost/"onclick=")',
    "```", '```"><b ', "```html", "\n", "\n\n", "|a|b|\n|:-:|-:|\n", "*", "`", "&lt;", '"', "</div>",
    "\x1b[1m",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(100))
def test_any_text_in_any_place_is_inert(seed):
    text = "".join(random.Random(seed).choices(PIECES, k=12))
    parts = (Code(text, text), Prose(text), Fields(((text, text),)), Change(text, text[::-1]))
    call = ToolCall("t", text, {}, "other", text, parts)
    entries = [Message(text), Message(text, "command"), Reply(text), Thinking(text), call]
    entries += [Notice(text, detail=text), Notice(text, output=text)]
    for html in [call_detail(call), *(render(each, ToolResult("t", "failed", text))[1] for each in entries)]:
        assert "\x1b" not in Inert(html).text


def test_raw_html_stays_text_and_an_image_becomes_a_link():
    html = markdown("<b>a</b> ![chart](https://localhost/c.png) [file](src/a.py)")
    assert Inert(html).text == "<b>a</b> chart file\n"
    assert html.count("<a ") == html.count('href="https://localhost/c.png"') == 1


def test_a_table_is_wrapped_and_aligned_by_class():
    html = markdown("|a|b|\n|-|-:|\n|1|2|")
    assert html.startswith('<div class="table"><table>')
    assert '<td class="right">2</td>' in html


def test_a_fence_is_highlighted_whatever_the_case_of_its_language():
    assert markdown("```Python title\nif a\n```") == (
        '<pre class="code" data-language="python"><code><span class="k">if</span> a</code></pre>'
    )


@pytest.mark.parametrize("language", ["python", "bash", "console", "json", "md", "nosuch", None])
def test_highlighting_keeps_the_text(language):
    code = "\n$ a <b> & 'c\n\n\t```js\nd\n```\n  e"
    assert Inert(code_block(code, language)).text == code


@pytest.mark.parametrize(
    "text", ["![[" * 7000, "a" * 300_000, "|a" * 100 + "\n" + "|-" * 100 + "\n" + "|a\n" * 3000], ids=len
)
def test_markdown_that_would_be_slow_is_shown_as_it_is(text):
    assert markdown(text) == f'<div class="text">{text}</div>'


def test_a_huge_fence_is_not_highlighted():
    assert "<span" not in code_block("if a: pass\n" * 5000, "python")


def test_invisible_characters_in_a_command_are_spelled_out():
    command = "ls \u202etxt\u200b\rrm \x1b[8m"
    call = ToolCall("t", "Bash", {}, "shell", command, (Code(command, "bash"),))
    spelled = "ls ⟨U+202E⟩txt⟨U+200B⟩⟨U+000D⟩rm ⟨U+001B⟩[8m"
    assert Inert(call_detail(call)).text == spelled
    assert Inert(render(call)[1]).text == "Bash" + spelled * 2


def test_output_loses_its_escape_codes():
    output = "\x1b[31mred\x1b[0m \x1b]8;;http://localhost\x1b\\link\x1b]8;;\x07\x00\r\nnext"
    _, html = render(ToolCall("t", "Bash", {}), ToolResult("t", "done", output))
    assert '<pre class="output">red link\nnext</pre>' in html


def test_an_edit_shows_what_it_asks_for_and_then_what_it_did():
    call = ToolCall("t", "Edit", {}, "edit", "a.py", (Change("a\nb\n", "a\nc\nd\n"),))
    _, asked = render(call)
    _, done = render(call, ToolResult("t", "done", "updated", (Hunk(11, 21, (" a", "-b", "+c")),)))
    assert '<div class="line same">a</div><div class="line del">b</div><div class="line add">c</div>' in asked
    assert "<ins>+2</ins><del>−1</del>" in asked
    assert '<div class="line del" data-n="12">b</div><div class="line add" data-n="22">c</div>' in done


def test_a_card_is_clipped_but_a_permission_sheet_is_not():
    call = ToolCall("t", "Write", {}, "write", "a", (Change("", "line\n" * 200, line=1),))
    assert render(call)[1].count("line add") == 60
    assert "Show all 200 lines" in render(call)[1]
    assert call_detail(call).count("line add") == render(call, whole=True)[1].count("line add") == 200


def test_a_whole_item_past_its_bound_says_so():
    _, html = render(ToolCall("t", "Bash", {}), ToolResult("t", "done", "x" * 2_000_001), whole=True)
    assert 'class="cut"' in html
    assert "<button" not in html
