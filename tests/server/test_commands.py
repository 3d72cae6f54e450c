from pathlib import Path

import pytest

from farpane.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented(command):
    assert f"`farpane {command}" in (Path(__file__).parents[2] / "docs/cli.md").read_text()
