"""Fine-tuning the encoder that tells live from generic and finds the place's name."""

from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from ctranslate2 import specs
from torch import Tensor, nn
from torch.nn import functional

from closeup.training.corpus import Corpus, Example
from closeup.training.layers import array, batches, fit, padded, save_int8
from closeup.training.pretrained import Encoder, Pretrained
from closeup.understanding.lexicon import Lexicon, Speller
from closeup.understanding.tagger import IMPOSSIBLE, MOST_PIECES, TYPES, Piecer, Pieces, Tagging, borders
from closeup.understanding.wording import leave_gap
from closeup.understanding.words import Word, split

# The two pretrained layers, and a copy of the second.
LAYERS = (0, 1, 1)
# Hiding a piece, or its type, now and then makes the context count, which is all there is to go by for a new name.
HIDDEN_PIECES, HIDDEN_TYPES = 0.04, 0.1
UNKNOWN_PIECE = 100
PRETRAINED_RATE, NEW_RATE = 7e-4, 1.5e-3


class Labelled(NamedTuple):
    pieces: Pieces
    live: bool
    worded: bool
    span: tuple[int, int] | None
    """The first and last piece of the name."""
    span_weight: float


class TaggerModel(nn.Module):
    def __init__(self, base: Pretrained, meanings: Tensor, layers: tuple[int, ...] = LAYERS) -> None:
        super().__init__()
        self.encoder = Encoder(base, base.embeddings, meanings, layers, MOST_PIECES)
        self.types = nn.Parameter(torch.zeros(TYPES, self.encoder.width))
        self.heads = nn.Linear(self.encoder.width, 6)

    def forward(self, batch: list[Pieces]) -> tuple[Tensor, Tensor]:
        """The scores of live and worded; and those of every span, then of there being none."""
        ids, types = padded([pieces.ids for pieces in batch]), padded([pieces.types for pieces in batch])
        length = ids.shape[1]
        if self.training:
            ids[:, 1:].masked_fill_((torch.rand(ids.shape) < HIDDEN_PIECES * (ids > 0))[:, 1:], UNKNOWN_PIECE)
            types = torch.where(torch.rand(ids.shape) < HIDDEN_TYPES, types % 2, types)
        scores = self.heads(self.encoder(ids, functional.embedding(types, self.types)))
        begins, ends, inside = scores[..., :3].unbind(-1)
        allowed, running = torch.from_numpy(borders(batch)), inside.cumsum(1)
        spans = (begins + allowed[0] - running + inside)[:, :, None] + (ends + allowed[1] + running)[:, None, :]
        spans = spans + torch.full((length, length), IMPOSSIBLE).tril(-1)
        return scores[:, 0, 3:5], torch.cat([spans.flatten(1), scores[:, 0, 5:]], 1)

    def loss(self, batch: list[Labelled]) -> Tensor:
        classes, spans = self([item.pieces for item in batch])
        length = max(len(item.pieces.ids) for item in batch)
        wanted = torch.tensor([item.span[0] * length + item.span[1] if item.span else length**2 for item in batch])
        span_loss = functional.cross_entropy(spans, wanted, reduction="none")
        # Softened, because some examples could as well be labelled the other way.
        labels = torch.tensor([[item.live, item.worded] for item in batch]) * 0.98 + 0.01
        class_loss = functional.binary_cross_entropy_with_logits(classes, labels, torch.tensor([2.0, 0.6]))
        return class_loss + (span_loss * torch.tensor([item.span_weight for item in batch])).mean()

    @torch.no_grad()
    def tag(self, pieces: Pieces) -> Tagging:
        classes, spans = self([pieces])
        first, last = divmod(int(spans.argmax()), length := len(pieces.ids))
        live, worded = classes[0].sigmoid().tolist()
        return Tagging(live, worded, (pieces.firsts[first], pieces.lasts[last] + 1) if first < length else None)

    def export(self, folder: Path, vocabulary: list[str]) -> None:
        spec = specs.TransformerEncoderModelSpec(self.encoder.spec(self.types))
        spec.register_vocabulary(vocabulary)
        spec.config.unk_token = vocabulary[UNKNOWN_PIECE]
        save_int8(spec, folder)
        np.savez(folder / "heads.npz", weight=array(self.heads.weight), bias=array(self.heads.bias))


def label(example: Example, words: list[Word], piecer: Piecer) -> Labelled | None:
    pieces = piecer.query(words)
    start, end = example.place or (0, 0)
    firsts = [at for at, number in pieces.firsts.items() if start <= words[number].start < end]
    lasts = [at for at, number in pieces.lasts.items() if start <= words[number].start < end]
    if example.place and not firsts:
        return None
    span = (firsts[0], lasts[-1]) if firsts else None
    if example.question is None:
        # Names in generic queries are only nice to have, and nobody marked the towns in the patterns' lists.
        return Labelled(pieces, False, False, span, example.place_known * (0.5 if span else 0.1))
    gap = leave_gap(words, span and (pieces.firsts[span[0]], pieces.lasts[span[1]] + 1))
    said = [word.plain for word in split(example.question.removesuffix(" right now?")) if word.plain != "?"]
    worded = " ".join(gap.words).replace(" the @", " @").removesuffix(" right now").removesuffix(" now")
    return Labelled(pieces, True, worded == " ".join(said).removesuffix(" now"), span, 1.0)


def train_tagger(model: TaggerModel, corpus: Corpus, lexicon: Lexicon, piecer: Piecer, examples: int) -> None:
    speller = Speller(lexicon)

    def draw(chance: Random) -> Labelled | None:
        example = corpus.example(chance)
        return label(example, split(example.text, speller.respell), piecer)

    groups = model.encoder.groups(model, PRETRAINED_RATE, NEW_RATE)
    fit("Training the tagger", groups, model.loss, batches(draw, lambda item: len(item.pieces.ids)), examples)
    model.eval()
