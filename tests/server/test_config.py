import re
from pathlib import Path

import pytest

from farpane.config import Config, load_config
from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal

SAMPLE = 'port = 9000\nallowed_hosts = ["desk.example"]\nreject_unanswered_after = 30\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "config.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    return load


def test_no_file_means_loopback_and_no_automatic_rejection(tmp_path):
    config = load_config(tmp_path / "config.toml")
    assert (config.host, config.reject_unanswered_after) == ("127.0.0.1", None)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("allowed_hosts", "Allowed-Hosts"),
    ],
)
def test_reads_a_file_however_it_was_saved(load, text):
    assert load(text) == Config(port=9000, allowed_hosts=("desk.example",), reject_unanswered_after=30)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("port = 1\nhost = 0.0.0.0\n", "line 2"),
        ("prot = 1", "'prot'"),
        ('port = "80"', "port must be a number"),
        ("port = 70000", "70000"),
        ("port = 1\nPort = 2", "port is set twice"),
        ('public_url = "desk.example"', "public_url must be a URL"),
        ('public_url = "https://desk.example/app"', "no path"),
        ('allowed_hosts = "desk.example"', "allowed_hosts must be a list"),
        ('allowed_hosts = ["*"]', "allowed_hosts must be a list"),
        ("reject_unanswered_after = 0", "above 0"),
        ("reject_unanswered_after = nan", "above 0"),
        (SAMPLE.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_broken_file_is_one_line_that_names_the_cause(load, content, named):
    with pytest.raises(Refusal) as refused:
        load(content)
    assert "config.toml" in refused.value.message
    assert named in refused.value.message
    assert "\n" not in refused.value.message


def test_farpane_home_holds_both_config_and_state(monkeypatch, tmp_path):
    monkeypatch.setenv("FARPANE_HOME", str(tmp_path))
    assert (config_file(), state_folder()) == (tmp_path / "config.toml", tmp_path)


def test_every_setting_is_documented():
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
    assert set(Config.__struct_fields__) <= set(re.findall(r"^\| `(\w+)`", manual, re.MULTILINE))
