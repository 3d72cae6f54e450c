"""Puts openai/whisper-tiny in the given folder, in faster-whisper's format, for the dictation tests.

CTranslate2's own converter needs PyTorch, which is a gigabyte. Its model spec takes plain arrays as well.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

MODEL = "openai/whisper-tiny"
COPIED = ["tokenizer.json", "preprocessor_config.json"]


def read_tensors(file: Path) -> dict[str, numpy.ndarray]:
    """A safetensors file is the length of a JSON header, the header, and the data. These are float32."""
    data = bytearray(file.read_bytes())  # quantizing writes to it
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    header.pop("__metadata__", None)
    body = memoryview(data)[start:]
    return {
        name: numpy.frombuffer(body[slice(*about["data_offsets"])], "<f4").reshape(about["shape"])
        for name, about in header.items()
    }


def fill(spec: WhisperSpec, tensors: dict[str, numpy.ndarray]) -> None:
    def affine(target, *names):
        """Several projections of one input are fused into one. A key's has no bias."""
        weights = [tensors[f"{name}.weight"] for name in names]
        zeros = numpy.zeros(len(weights[0]), "f4")
        target.weight = numpy.concatenate(weights)
        target.bias = numpy.concatenate([tensors.get(f"{name}.bias", zeros) for name in names])

    def norm(target, name):
        target.gamma, target.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def attention(target, name, *fused):
        norm(target.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(target.linear, [*fused, ["out"]], strict=True):
            affine(linear, *(f"{name}.{part}_proj" for part in parts))

    for half, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        half.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
        norm(half.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(half.layer):
            at = f"{name}.layers.{index}"
            attention(layer.self_attention, f"{at}.self_attn", "qkv")
            if half is spec.decoder:
                attention(layer.attention, f"{at}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            affine(layer.ffn.linear_0, f"{at}.fc1")
            affine(layer.ffn.linear_1, f"{at}.fc2")
    affine(spec.encoder.conv1, "model.encoder.conv1")
    affine(spec.encoder.conv2, "model.encoder.conv2")
    embeddings = tensors["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight, spec.decoder.projection.weight = embeddings, embeddings.copy()


def convert(source: Path, target: Path) -> None:
    config, generation = (
        json.loads((source / f"{each}config.json").read_text()) for each in ("", "generation_")
    )
    sizes = [
        config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads")
    ]
    spec = WhisperSpec(*sizes)
    fill(spec, read_tensors(source / "model.safetensors"))
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(id) for id in range(config["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for name in COPIED:
        shutil.copy(source / name, target)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        wanted = [*COPIED, "config.json", "generation_config.json", "model.safetensors"]
        source = snapshot_download(MODEL, allow_patterns=wanted, local_dir=Path(scratch, "source"))
        convert(Path(source), Path(scratch, "model"))
        Path(scratch, "model").rename(folder)
