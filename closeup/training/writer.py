"""Training the transformer that words the question."""

import io
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import sentencepiece
import torch
from ctranslate2 import specs
from torch import Tensor, nn
from torch.nn import functional

from closeup.training.corpus import Corpus
from closeup.training.layers import (
    NORM_EPSILON,
    Layer,
    array,
    batches,
    export_linear,
    export_norm,
    fit,
    padded,
    save_int8,
)
from closeup.training.licence import learn_licence, to_words
from closeup.training.pointers import to_target
from closeup.training.pretrained import Encoder, Pretrained
from closeup.understanding.lexicon import Lexicon
from closeup.understanding.tagger import Piecer
from closeup.understanding.wording import PLACE
from closeup.understanding.writer import ENDING_HINTS, MOST_STEPS, PLURAL, POINTERS, ending_hint, from_target, to_source

ENCODER_LAYERS = (0, 1)
DECODER_LAYERS, DECODER_INNER = 1, 256
# Pieces may span words ("is there a", "at @ right now"), which saves steps of decoding.
PIECES = 600
# This share of the copied words are known only by their endings, as words new to the lexicon will be.
HIDDEN_WORDS = 0.04
PRETRAINED_RATE, NEW_RATE = 8e-4, 2e-3
_SPECIAL = ["<unk>", "<s>", "</s>"]
_, START, END = range(3)
_PADDING = -100


class Pair(NamedTuple):
    source: list[int]
    target: list[int]


class WriterModel(nn.Module):
    def __init__(self, encoder: Encoder, pieces: int) -> None:
        super().__init__()
        self.encoder, width = encoder, encoder.width
        self.pieces = nn.Embedding(pieces, width)
        nn.init.normal_(self.pieces.weight, std=0.4)
        self.positions = nn.Parameter(torch.randn(MOST_STEPS + 1, width) * 0.2)
        self.layers = nn.ModuleList(
            Layer(width, 4, DECODER_INNER, pre_norm=True, crosses=True) for _ in range(DECODER_LAYERS)
        )
        self.norm, self.projection = nn.LayerNorm(width, NORM_EPSILON), nn.Linear(width, pieces)

    def forward(self, batch: list[Pair]) -> Tensor:
        ids = padded([[START, *pair.source, END] for pair in batch])
        source = self.encoder(ids), (ids > 0)[:, None, None, :]
        written = padded([[START, *pair.target] for pair in batch])
        length = written.shape[1]
        states = self.pieces(written) + self.positions[:length]
        for layer in self.layers:
            states = layer(states, torch.ones(length, length, dtype=torch.bool).tril(), source)
        return self.projection(self.norm(states))

    def loss(self, batch: list[Pair]) -> Tensor:
        wanted = padded([[*pair.target, END] for pair in batch], _PADDING)
        return functional.cross_entropy(self(batch).flatten(0, 1), wanted.flatten(), ignore_index=_PADDING)

    def spec(self) -> specs.TransformerSpec:
        decoder = specs.TransformerDecoderSpec(len(self.layers), self.layers[0].attention.heads)
        decoder.scale_embeddings = False
        decoder.embeddings.weight = array(self.pieces.weight)
        decoder.position_encodings.encodings = array(self.positions)
        for layer, layer_spec in zip(self.layers, decoder.layer, strict=True):
            layer.export(layer_spec)
        export_norm(decoder.layer_norm, self.norm)
        export_linear(decoder.projection, self.projection)
        spec = specs.TransformerSpec(self.encoder.spec(), decoder)
        spec.config.add_source_bos = spec.config.add_source_eos = True
        return spec


class WriterTrainer:
    def __init__(self, corpus: Corpus, lexicon: Lexicon, piecer: Piecer, base: Pretrained, meanings: Tensor) -> None:
        self._corpus = corpus
        self._licence = learn_licence(corpus)
        english = {word for word, nameness in lexicon.nameness.items() if nameness < 4}
        self._known = {PLACE, "A", *english, *lexicon.targets, *self._licence.droppable}
        self._ids = {word: number for number, word in enumerate([*_SPECIAL, *ENDING_HINTS, *sorted(self._known)])}
        self._pieces = self._learn_pieces()
        # The writer reads whole words. A word's first piece says what it means, and its last what form it has.
        spelt = ["[UNK]", "[CLS]", "[SEP]", *(f"zq{hint.strip('<->')}" for hint in ENDING_HINTS), *sorted(self._known)]
        ends = torch.tensor([[ids[0], ids[-1]] for ids in map(piecer.word, spelt)])
        encoder = Encoder(
            base, base.embeddings[ends].mean(1), meanings[ends].flatten(1), ENCODER_LAYERS, len(POINTERS) + 2
        )
        self.model = WriterModel(encoder, len(self._pieces))

    def train(self, examples: int) -> None:
        groups = self.model.encoder.groups(self.model, PRETRAINED_RATE, NEW_RATE)
        data = batches(self._draw, lambda pair: 2 * len(pair.source) + len(pair.target))
        fit("Training the writer", groups, self.model.loss, data, examples)

    @torch.no_grad()
    def write(self, query: list[str]) -> list[str]:
        """PyTorch's own greedy draft, for comparing with the exported model's."""
        pair = Pair([self._ids[token] for token in to_source(query, self._known)], [])
        while len(pair.target) < MOST_STEPS and (piece := int(self.model([pair])[0, -1].argmax())) != END:
            pair.target.append(piece)
        return from_target(self._pieces.decode(pair.target), query)

    def export(self, folder: Path) -> None:
        spec = self.model.spec()
        spec.register_source_vocabulary(list(self._ids))
        spec.register_target_vocabulary([self._pieces.id_to_piece(number) for number in range(len(self._pieces))])
        save_int8(spec, folder)
        (folder / "pieces.model").write_bytes(self._pieces.serialized_model_proto())
        (folder / "licence.json").write_bytes(msgspec.json.encode(self._licence, order="sorted"))

    def _texts(self, chance: Random) -> tuple[list[str], str] | None:
        query, question = to_words(*self._corpus.wording(chance)[1:])
        return (query, to_target(query, question)) if len(query) <= len(POINTERS) else None

    def _draw(self, chance: Random) -> Pair | None:
        if not (texts := self._texts(chance)):
            return None
        query, target = texts
        source = to_source(query, self._known)
        for at, word in enumerate(query):
            if len(word) > 4 and POINTERS[at] in target and chance.random() < HIDDEN_WORDS:
                source[at] = ending_hint(word)
        return Pair([self._ids[token] for token in source], self._pieces.encode(target)[:MOST_STEPS])

    def _learn_pieces(self) -> sentencepiece.SentencePieceProcessor:
        chance, model = Random(1), io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(texts[1] for _ in range(40_000) if (texts := self._texts(chance))),
            model_writer=model,
            model_type="bpe",
            vocab_size=PIECES,
            hard_vocab_limit=False,
            user_defined_symbols=[*POINTERS, PLURAL],
            split_by_whitespace=False,
            split_by_unicode_script=False,
            add_dummy_prefix=False,
            normalization_rule_name="identity",
            character_coverage=1.0,
            num_threads=1,
            minloglevel=2,
        )
        return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
