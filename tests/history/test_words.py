from farpane.history import words


def test_a_snippet_drops_markdown_s_marks():
    text = (
        f"## Result\nThe {words.OPEN}page{words.CLOSE} ran **one** `query`\n| a | b |\n|---|--:|\n| 1 | 2 |"
    )
    assert words.snippet(text) == "Result The <mark>page</mark> ran one query a b 1 2"
