"""Where the RPC's Unix socket is. The server and its local commands both find it here."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

NAME = "rpc.sock"
_ADDRESS_LIMIT = 103  # bytes, on macOS; Linux allows 107


@contextlib.contextmanager
def socket_address(folder: Path) -> Iterator[str]:
    """An address to bind or connect to inside this block, however long the folder's path is."""
    if len(os.fsencode(folder / NAME)) <= _ADDRESS_LIMIT:
        yield str(folder / NAME)
    else:
        with contextlib.chdir(folder):
            yield NAME
