"""Changing config.toml around what the user wrote."""

import codecs
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from farpane.config import Config, parse_config, setting_name
from farpane.saving import contents, save


@contextmanager
def changed_config(path: Path, changes: Mapping[str, object]) -> Iterator[Config]:
    """Set each key, or remove it for None. If the block fails, the file is put back as it was."""
    before = contents(path)
    after = _edited(before or b"", changes)
    config = parse_config(path, after.decode("utf-8-sig"))
    save(path, after)
    try:
        yield config
    except BaseException:
        save(path, before)
        raise


def _edited(data: bytes, changes: Mapping[str, object]) -> bytes:
    lines = data.decode("utf-8-sig").replace("\r\n", "\n")
    # tomlkit would join a new key to a last line that has no line break.
    document = tomlkit.parse(lines + "\n" * (lines[-1:] not in ("", "\n")))
    spelling = {setting_name(written): written for written in document}
    for name, value in changes.items():
        key = spelling.get(name, name)
        if value is None:
            document.pop(key, None)
        elif document.get(key) != value:
            document[key] = value
    text = document.as_string().replace("\n", "\r\n" if b"\r\n" in data else "\n")
    return text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")
