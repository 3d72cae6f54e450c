"""Replacing a file of the user's, wholly or not at all."""

import os
import shutil
import tempfile
from pathlib import Path

from farpane.refusal import Refusal


def contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refusal("cannot_read", f"{path} could not be read: {error.strerror}.") from error


def save(path: Path, data: bytes | None) -> None:
    """Keeps its mode, and a symlink to it. A new file is private. None removes it."""
    real = Path(os.path.realpath(path))
    try:
        if data is None:
            real.unlink(missing_ok=True)
            return
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".farpane-", dir=real.parent) as scratch:
            draft = Path(scratch, real.name)
            draft.touch(0o600)
            draft.write_bytes(data)
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
    except OSError as error:
        raise Refusal("cannot_write", f"{path} could not be written: {error.strerror}.") from error
