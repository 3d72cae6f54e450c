from types import SimpleNamespace

import pytest

from farpane.agents.claude.witness import ClaudeWitness
from farpane.agents.codex.witness import CodexWitness


@pytest.mark.parametrize(
    ("variable", "witness"),
    [("CLAUDE_CONFIG_DIR", ClaudeWitness), ("CODEX_HOME", lambda process: CodexWitness(process, []))],
)
def test_our_config_folder_stands_in_only_for_a_hidden_environment(variable, witness, monkeypatch, tmp_path):
    def home(environ):
        return witness(SimpleNamespace(pid=1, environ=lambda: environ, cmdline=list)).home

    monkeypatch.setenv(variable, str(tmp_path / "ours"))
    assert home({}) == tmp_path / "ours"
    assert home({"HOME": str(tmp_path / "theirs")}).parent == tmp_path / "theirs"
