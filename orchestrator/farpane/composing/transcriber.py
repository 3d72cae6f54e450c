"""faster-whisper. These functions run in a worker process, which alone imports it."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Any

from farpane.refusal import Refusal

MAX_SECONDS = 600
# A recorder that is stopped at the limit runs a little past it.
GRACE_SECONDS = 5
RATE = 16_000  # Whisper's


def hear(audio: bytes, model: str) -> str | tuple[str, str]:
    """The words, or a refusal's reason and message: a Refusal itself cannot be unpickled."""
    try:
        return _transcribe(_decode(audio), model)
    except Refusal as refusal:
        return refusal.reason, refusal.message


def _transcribe(samples: Any, model: str) -> str:
    # Without the filter, Whisper makes up words for silence.
    segments, _ = _load(model).transcribe(samples, vad_filter=True, condition_on_previous_text=False)
    if text := " ".join(segment.text.strip() for segment in segments).strip():
        return text
    raise Refusal("no_speech", "No speech was heard in that recording. Check the microphone.")


def _decode(audio: bytes) -> Any:
    """Not faster-whisper's own decoder, which has no limit: a few megabytes can hold hours."""
    import av
    import numpy

    resampler = av.AudioResampler("flt", "mono", RATE)
    pieces, seconds = [numpy.zeros(0, numpy.float32)], 0.0
    # A playlist is a format too, and would have the decoder open whatever it names.
    options = {"format_whitelist": "matroska,webm,mov,mp4,ogg,wav,mp3,aac,flac"}
    try:
        with av.open(io.BytesIO(audio), "r", options=options) as container:
            for frame in container.decode(audio=0):
                # Before resampling, since at a low enough rate one frame lasts hours.
                seconds += frame.samples / frame.sample_rate
                if seconds > MAX_SECONDS + GRACE_SECONDS:
                    raise Refusal(
                        "too_large", f"That recording is over the limit of {MAX_SECONDS // 60} minutes."
                    )
                pieces += (piece.to_ndarray()[0] for piece in resampler.resample(frame))
    except (av.FFmpegError, IndexError, ValueError, OSError):  # IndexError: it has no sound track
        raise Refusal("bad_audio", "That recording is broken, or is not audio. Record it again.") from None
    return numpy.concatenate(pieces)


@lru_cache(1)
def _load(model: str) -> Any:
    from faster_whisper import WhisperModel

    name = str(Path(model).expanduser()) if model.startswith("~") else model
    try:
        return WhisperModel(name, device="cpu", compute_type="int8")
    except Exception as error:  # the hub's client, the loader and the tokenizer each have their own
        cause = str(error).partition("\n")[0][:200]
        message = f"The voice model {model} cannot be loaded. Check voice_model in the config. {cause}"
        raise Refusal("voice_model", message) from None
