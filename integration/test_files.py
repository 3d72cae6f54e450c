import errno
import shutil

import anyio
import pytest
from watchdog.observers import Observer

from farpane import files as files_module
from farpane.files import FileEvents

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def files():
    async with FileEvents() as files:
        yield files


class Heard(list):
    async def of(self, path):
        """Everything heard up to `path`, which is then forgotten."""
        with anyio.fail_after(20):
            while path not in self:  # noqa: ASYNC110
                await anyio.sleep(0.005)
        heard = set(self)
        self.clear()
        return heard


async def test_a_file_is_reported_when_made_changed_moved_and_deleted(files, tmp_path):
    (tmp_path / "changed").touch()
    (tmp_path / "moved").touch()
    (tmp_path / "deleted").touch()
    files.watch(tmp_path, (heard := Heard()).append)
    (tmp_path / "changed").write_text("a")
    (tmp_path / "moved").rename(tmp_path / "to")
    (tmp_path / "deleted").unlink()
    (tmp_path / "made").touch()
    names = {path.name for path in await heard.of(tmp_path / "made")}
    assert names == {"changed", "moved", "to", "deleted", "made"}


async def test_reading_and_deeper_files_raise_nothing(files, tmp_path):
    (tmp_path / "read").touch()
    (tmp_path / "deep").mkdir()
    files.watch(tmp_path, (heard := Heard()).append)
    (tmp_path / "read").read_bytes()
    (tmp_path / "deep/a").touch()
    (tmp_path / "last").touch()
    assert await heard.of(tmp_path / "last") == {tmp_path / "last"}


async def test_a_folder_may_come_late_and_be_made_again(files, tmp_path):
    folder = tmp_path / "a/b/c"
    files.watch(folder, (heard := Heard()).append)
    for name in map(str, range(20)):
        folder.mkdir(parents=True)
        (folder / name).touch()
        assert folder / name in await heard.of(folder / name)
        shutil.rmtree(tmp_path / "a")


async def test_listeners_share_a_folder_under_any_name_and_leave_singly(files, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    cancel = files.watch(tmp_path / "real", (left := Heard()).append)
    files.watch(tmp_path / "link", (stayed := Heard()).append)
    cancel()
    (tmp_path / "real/a").touch()
    await stayed.of(tmp_path / "link/a")
    assert left == []


async def test_out_of_watches_it_polls_and_says_so_once(tmp_path, monkeypatch, caplog):
    class Exhausted(Observer):
        def schedule(self, *args, **kwargs):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(files_module, "Observer", Exhausted)
    monkeypatch.setattr(files_module, "POLL_SECONDS", 0.02)
    async with FileEvents() as files:
        for folder in (tmp_path / "a", tmp_path / "b/c"):
            files.watch(folder, (heard := Heard()).append)
            folder.mkdir(parents=True)
            (folder / "file").touch()
            await heard.of(folder / "file")
            (folder / "next").touch()
            await heard.of(folder / "next")
        assert "watch limit reached" in files.trouble
    assert caplog.text.count("polls instead") == 1


async def test_a_recursive_watch_reports_only_its_own_folder(files, tmp_path, monkeypatch):
    monkeypatch.setattr(files_module, "FSEVENTS", True)
    (tmp_path / "deep").mkdir()
    files.watch(tmp_path, (heard := Heard()).append)
    (tmp_path / "deep/a").touch()
    (tmp_path / "last").mkdir()
    assert await heard.of(tmp_path / "last") == {tmp_path / "last"}
