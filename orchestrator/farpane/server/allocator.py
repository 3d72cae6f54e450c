"""Having glibc give back the memory that the server has finished with."""

import contextlib
import ctypes

# Left alone, it gives each thread a heap of its own, and after one huge record keeps blocks of that size.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SETTINGS = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 1 << 20, _M_TRIM_THRESHOLD: 2 << 20}


def keep_heap_small() -> None:
    """Call it before any thread starts."""
    with contextlib.suppress(AttributeError):  # other C libraries have no such settings
        for setting in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(*setting)
