import json
from pathlib import Path

from click.testing import CliRunner

from farpane.cli import main

SCREENS = Path(__file__).parents[1] / "corpus/claude/screens"


def inspect(*args):
    return CliRunner().invoke(main, ["inspect", *map(str, args)])


def test_prints_one_line_for_each_screen():
    result = inspect("--agent", "claude", SCREENS / "bash_short.w40.ansi", SCREENS / "idle_draft.w80.ansi")
    blocked, idle = map(json.loads, result.output.splitlines())
    assert (blocked["status"], blocked["dialog"]["options"][3]["label"]) == ("blocked", "No")
    assert (idle["status"], idle["dialog"], idle["draft"]) == ("idle", None, "fix the total and then")


def test_a_screen_saved_on_windows_reads_the_same(tmp_path):
    clean = SCREENS / "trust.w80.ansi"
    (saved := tmp_path / "screen").write_bytes(b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n"))
    assert inspect("--agent", "Claude", saved).output == inspect("--agent", "claude", clean).output


def test_bad_arguments_are_named():
    assert "does not exist" in inspect("--agent", "claude", "missing.ansi").output
    assert "--agent" in inspect(SCREENS / "idle.w80.ansi").output
