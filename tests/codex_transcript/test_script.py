import json
import random

import pytest

from farpane.agents.codex.transcript.script import invocations


@pytest.mark.parametrize(
    ("source", "argument"),
    [
        ("text(await tools.t({a: 'a', b: [1_000, true,],},));", {"a": "a", "b": [1000, True]}),
        ('// tools.other("x")\n/* if */ const r = await tools.t("tools.no(1)")', "tools.no(1)"),
        ("const cmd = `a\n\\${b}`\nconst r = await tools.t({cmd})", {"cmd": "a\n${b}"}),
        (r"tools.t(String.raw`a\nb`)", r"a\nb"),
        (r"tools.t('\x41\u{1F6D2}\'\ud83d')", "A🛒'\ufffd"),
        ("const r = await tools.t(); if (r.ok) text(`${r.output}`.split(/'/))", {}),
    ],
)  # fmt: skip
def test_a_literal_argument_is_read(source, argument):
    assert invocations(source) == [("t", argument)]


@pytest.mark.parametrize(
    "source",
    [
        "tools.t('echo ' + n)",
        "tools.t({cmd: `echo ${n}`})",
        "tools.t({...defaults, cmd: 'a'})",
        "const c = 'a' + n; tools.t(c)",
        "const c = {cmd: 'a'}; c.cmd = 'b'; tools.t(c)",
        "const c = 'a'; { const c = 'b'; } tools.t(c)",
        "if (x) tools.t('a')",
        "x && tools.t('a')",
        "for (const x of y) await tools.t('a')",
        "tools.t('a'); [1].map(n => tools.t('b'))",
        "tools.t('a'); text(`${await tools.t('b')}`)",
        "tools['t']('a')",
        "tools.t('a",
        "tools.t(" + "[" * 5000,
    ],
)
def test_a_script_that_is_not_certain_gives_no_calls(source):
    assert invocations(source) == []


@pytest.mark.parametrize("seed", range(20))
def test_any_command_comes_back_exactly_and_no_cut_invents_another(seed):
    rng = random.Random(seed)
    pieces = [*"\"'`\\\n\t/*(){}é🛒\0 ", "${", "tools.t(", "\\u0041", "if"]
    argument = {"cmd": "".join(rng.choices(pieces, k=30))}
    source = f"text(await tools.t({json.dumps(argument, ensure_ascii=seed % 2)}));"
    assert invocations(source) == [("t", argument)]
    assert all(invocations(source[:cut]) in ([], [("t", argument)]) for cut in range(len(source)))
