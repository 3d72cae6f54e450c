import pytest

from farpane.connector.tools.confined import Confined


def test_a_folder_swapped_for_a_link_after_the_check_is_not_followed(tmp_path):
    shop, outside = tmp_path / "shop", tmp_path / "outside"
    for folder in (shop, outside):
        folder.mkdir()
    (outside / "a").write_text("hidden")
    files = Confined(shop)
    checked = files.resolve("src/a")
    (shop / "src").symlink_to(outside)
    for act in (files.read, files.remove, lambda path: files.write(path, b"x")):
        with pytest.raises(OSError):
            act(checked)
    assert (outside / "a").read_text() == "hidden"
