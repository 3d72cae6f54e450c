"""Waiting on conditions."""

import time


def wait(check, what="the condition", timeout=30, explain=lambda: ""):
    """Poll until `check()` is truthy, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}\n{explain()}")
        time.sleep(0.01)
    return value
