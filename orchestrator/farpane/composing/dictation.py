"""Speech as text, in memory.

The work is done in a worker process. Loading the model holds the interpreter for seconds, and a decoder
that crashes on a broken recording must not take the server with it.
"""

from importlib.util import find_spec

import anyio
import anyio.to_process

from farpane.composing.transcriber import hear
from farpane.refusal import Refusal

MAX_BYTES = 50_000_000
# The first call may download the model.
PATIENCE = 900

# One at a time, so that one worker, with one copy of the model, serves them all.
_worker = anyio.CapacityLimiter(1)


def missing() -> str | None:
    """How to add dictation, unless it is there."""
    if find_spec("faster_whisper"):
        return None
    return (
        "Dictation needs Farpane's voice extra. At your desk, install Farpane again as farpane[voice], "
        "or run it from its checkout with `uv run --extra voice farpane`."
    )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("too_large", f"That recording is over the limit of {MAX_BYTES // 1_000_000} MB.")


async def transcribe(audio: bytes, model: str) -> str:
    if advice := missing():
        raise Refusal("dictation_missing", advice)
    try:
        with anyio.fail_after(PATIENCE):
            heard = await anyio.to_process.run_sync(hear, audio, model, cancellable=True, limiter=_worker)
    except (anyio.BrokenWorkerProcess, TimeoutError):
        raise Refusal("voice_model", "Transcribing stopped short. A smaller voice_model may do.") from None
    if isinstance(heard, tuple):
        raise Refusal(*heard)
    return heard
