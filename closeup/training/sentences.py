"""Converting a published BERT sentence encoder to int8 for CTranslate2. Nothing is trained."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

from closeup.sentences import MOST_TOKENS

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ["config.json", "model.safetensors", "tokenizer.json"]


def convert(folder: Path) -> None:
    source = Path(snapshot_download(SOURCE, allow_patterns=FILES))
    config = orjson.loads((source / "config.json").read_bytes())
    weights = load_file(source / "model.safetensors")

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of the first type, so that type's vector can be added to the positions once and for all.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][:MOST_TOKENS]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")

    # The published tokenizer pads every text to 128 tokens, which would cost ten times the work on a short one.
    tokenizer = orjson.loads((source / "tokenizer.json").read_bytes()) | {"padding": None, "truncation": None}
    vocabulary = tokenizer["model"]["vocab"]
    model = TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.config.unk_token = tokenizer["model"]["unk_token"]
    model.register_vocabulary(sorted(vocabulary, key=vocabulary.get))
    model.validate()
    model.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    model.save(str(folder))
    (folder / "tokenizer.json").write_bytes(orjson.dumps(tokenizer))
