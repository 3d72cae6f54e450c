from pathlib import Path

import pytest

from farpane.config import load_config
from farpane.refusal import Refusal


def load(tmp_path, text):
    (tmp_path / "config.toml").write_text(text)
    return load_config(tmp_path / "config.toml")


def test_keys_may_be_in_any_case_but_names_and_variables_keep_theirs(tmp_path):
    text = '[Profiles.Work]\nAgent = "Claude"\nENV = { https_proxy = "a~/b", CLAUDE_CONFIG_DIR = "~/.work" }'
    profile = load(tmp_path, text).profiles["Work"]
    assert profile.agent == "claude"
    assert profile.environment == {"https_proxy": "a~/b", "CLAUDE_CONFIG_DIR": f"{Path.home()}/.work"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('profiles = "s3cret"', "[profiles.NAME]"),
        ('[profiles]\nenv = "s3cret"', "[profiles.NAME]"),
        ('[profiles.a]\nargs = ["s3cret"]', "profiles.a.agent must be one of claude, codex"),
        ('[profiles.a]\nagent = "s3cret"', "profiles.a.agent must be one of"),
        ('[profiles.a]\nagent = "claude"\nargs = "--key s3cret"', "profiles.a.args must be a list"),
        ('[profiles.a]\nagent = "claude"\nenv = { KEY = "s3cret", N = 1 }', "profiles.a.env must be a table"),
        ('[profiles.a]\nagent = "claude"\nenv = { KEY = "s3cret\\u0000" }', "profiles.a.env must be a table"),
        ('[profiles.a]\nagent = "claude"\nkey = "s3cret"', "no setting 'profiles.a.key'"),
        ('[profiles.a]\nagent = "claude"\nenv = { KEY = s3cret }', "line 3"),
    ],
)
def test_a_broken_profile_is_named_without_its_values(tmp_path, text, named):
    with pytest.raises(Refusal) as refused:
        load(tmp_path, text)
    assert named in refused.value.message
    assert "s3cret" not in refused.value.message
