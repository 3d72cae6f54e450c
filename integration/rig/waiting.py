"""Waiting on conditions."""

import time

import anyio


def wait(check, what="the condition", timeout=30, explain=lambda: ""):
    """Poll until `check()` is truthy, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}\n{explain()}")
        time.sleep(0.01)
    return value


async def until(ask, test=bool, seconds=30):
    """For async tests: poll until what `ask()` comes to passes `test`, and return it."""
    with anyio.fail_after(seconds):
        while not test(answer := await ask()):  # noqa: ASYNC110
            await anyio.sleep(0.02)
    return answer
