import pytest

from farpane.hosting.settings import changed_config
from farpane.hosting.ways import https_url
from farpane.refusal import Refusal
from farpane.shell.shim import SHELLS, install_shim, uninstall_shim

CONFIG = (
    '\ufeff# mine\r\nPublic-URL = "https://a.example"  # old\r\n\r\n[profiles.work]\r\nagent = "claude"\r\n'
)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("ZDOTDIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def test_a_change_keeps_comments_spelling_line_ends_and_a_symlink(tmp_path):
    real, link = tmp_path / "dotfile", tmp_path / "config.toml"
    real.write_bytes(CONFIG.encode())
    link.symlink_to(real)
    with changed_config(link, {"public_url": "https://b.example", "port": 9000, "host": None}) as config:
        assert (config.port, list(config.profiles)) == (9000, ["work"])
    assert real.read_bytes().decode().replace("port = 9000\r\n", "") == CONFIG.replace("a.ex", "b.ex")


@pytest.mark.parametrize("changes", [{"port": 9000}, {"tailscale_logins": ["two words"]}])
def test_a_failed_change_leaves_no_file_where_there_was_none(tmp_path, changes):
    with pytest.raises(Refusal), changed_config(tmp_path / "config.toml", changes):
        raise Refusal("failed", "A later step failed.")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("typed", ["desk.example.com", " HTTPS://Desk.Example.com:443/ "])
def test_a_url_is_saved_as_its_origin(typed):
    assert https_url(typed) == "https://desk.example.com"


@pytest.mark.parametrize(
    "typed", ["", "http://a.example", "a.example/app", "me@a.example", "a.example:99999"]
)
def test_a_url_that_cannot_work_is_refused(typed):
    with pytest.raises(Refusal):
        https_url(typed)


@pytest.mark.parametrize("before", [b"", b"alias l=ls", b"alias l=ls\n", b"# caf\xe9\r\n", b"a\r"])
def test_uninstalling_the_shim_restores_every_byte(home, before):
    file = home / ".bashrc"
    file.write_bytes(before)
    install_shim("bash")
    install_shim("bash")
    assert file.read_bytes().count(b"function claude") == 1
    assert uninstall_shim() == [file]
    assert file.read_bytes() == before


def test_uninstalling_removes_the_files_and_folders_that_it_made(home):
    files = [install_shim(shell) for shell in SHELLS]
    assert uninstall_shim() == files
    assert list(home.iterdir()) == []


def test_lines_added_after_the_shim_stay(home):
    (home / ".zshrc").write_text("a")
    file = install_shim("zsh")
    file.write_text(file.read_text() + "b\n")
    uninstall_shim()
    assert file.read_text() == "a\nb\n"
