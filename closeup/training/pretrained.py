"""The pretrained encoder on which both models are built."""

import json
from pathlib import Path
from typing import Any

import torch
from ctranslate2 import specs
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from closeup.domain import Invalid
from closeup.training.layers import NORM_EPSILON, Layer, array, export_norm

BASE = "google/bert_uncased_L-2_H-128_A-2"
# It has the same vocabulary, and its embeddings, three times as wide, know far more about each word.
MEANINGS = "sentence-transformers/all-MiniLM-L6-v2"
_BERT_NAMES = {
    "attention.query": ["attention.self.query"],
    "attention.key_value": ["attention.self.key", "attention.self.value"],
    "attention.out": ["attention.output.dense"],
    "attention.norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "norm": ["output.LayerNorm"],
}


class Pretrained:
    """A checkpoint of the BERT family."""

    def __init__(self, name: str) -> None:
        files = ["config.json", "model.safetensors", "tokenizer.json"]
        try:
            self.folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=files))
        except (OSError, ValueError):
            raise Invalid(f"{name} could not be fetched from the Hugging Face hub; check the connection.") from None
        self.config = json.loads((self.folder / "config.json").read_bytes())
        self.weights: dict[str, Tensor] = {
            key.removeprefix("bert."): value for key, value in load_file(self.folder / "model.safetensors").items()
        }
        self.embeddings = self.weights["embeddings.word_embeddings.weight"]

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.padding = None
        return tokenizer

    def vocabulary(self) -> list[str]:
        ids = self.tokenizer().compile().get_vocab()
        return sorted(ids, key=ids.__getitem__)


class Encoder(nn.Module):
    """The embeddings in `table` stay frozen, and one small network adjusts them all by what `meanings` knows.

    Words that training never meets then move with their neighbours. At export the network is folded into the table,
    so it costs nothing to serve.
    """

    def __init__(self, base: Pretrained, table: Tensor, meanings: Tensor, layers: tuple[int, ...], length: int) -> None:
        super().__init__()
        self.width, self.heads = base.config["hidden_size"], base.config["num_attention_heads"]
        self.table, self.meanings = table, meanings / meanings.std()
        self.adjust = nn.Sequential(nn.Linear(meanings.shape[1], 256), nn.GELU(), nn.Linear(256, self.width))
        for parameter in self.adjust[2].parameters():
            nn.init.zeros_(parameter)
        first_type = base.weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(base.weights["embeddings.position_embeddings.weight"][:length] + first_type)
        self.norm = nn.LayerNorm(self.width, NORM_EPSILON)
        self.norm.load_state_dict({part: base.weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        self.layers = nn.ModuleList(_pretrained_layer(base, number) for number in layers)

    def embed(self, ids: Tensor) -> Tensor:
        distinct, where = ids.unique(return_inverse=True)
        return functional.embedding(where, self.table[distinct] + 0.1 * self.adjust(self.meanings[distinct]))

    def forward(self, ids: Tensor, types: Tensor | float = 0.0) -> Tensor:
        """Id 0 is padding."""
        states = self.norm(self.embed(ids) + types + self.positions[: ids.shape[1]])
        for layer in self.layers:
            states = layer(states, (ids > 0)[:, None, None, :])
        return states

    def groups(self, model: nn.Module, pretrained_rate: float, new_rate: float) -> list[dict[str, Any]]:
        """The parameters of the model that this is part of, by learning rate."""
        pretrained = [*self.layers.parameters(), *self.norm.parameters(), self.positions]
        new = [parameter for parameter in model.parameters() if all(parameter is not other for other in pretrained)]
        return [{"params": pretrained, "lr": pretrained_rate}, {"params": new, "lr": new_rate}]

    def spec(self, types: Tensor | None = None) -> specs.TransformerEncoderSpec:
        tables = [self.embed(torch.arange(len(self.table))), *([] if types is None else [types])]
        spec = specs.TransformerEncoderSpec(
            len(self.layers),
            self.heads,
            pre_norm=False,
            activation=specs.Activation.GELU,
            layernorm_embedding=True,
            num_source_embeddings=len(tables),
            embeddings_merge=specs.common_spec.EmbeddingsMerge.ADD,
        )
        spec.scale_embeddings = False
        for embeddings, table in zip(spec.embeddings, tables, strict=True):
            embeddings.weight = array(table)
        spec.position_encodings.encodings = array(self.positions)
        export_norm(spec.layernorm_embedding, self.norm)
        for layer, layer_spec in zip(self.layers, spec.layer, strict=True):
            layer.export(layer_spec)
        return spec


def _pretrained_layer(base: Pretrained, number: int) -> Layer:
    config = base.config
    layer = Layer(config["hidden_size"], config["num_attention_heads"], config["intermediate_size"], pre_norm=False)
    layer.load_state_dict(
        {
            f"{ours}.{part}": torch.cat([base.weights[f"encoder.layer.{number}.{name}.{part}"] for name in theirs])
            for ours, theirs in _BERT_NAMES.items()
            for part in ("weight", "bias")
        }
    )
    return layer
