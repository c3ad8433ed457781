"""fastText, then the tagger, then the decoder: how they are trained, and how they read a query."""

import time
from collections import Counter
from pathlib import Path
from random import Random

import fasttext
import msgspec
import torch
from tqdm import tqdm

from bench.paper_stack.networks import BEGINS, END, INSIDE, OUTSIDE, UNKNOWN, AttentionLstm, BiLstmCrf
from closeup.training.layers import BATCH, padded
from closeup.understanding import POI, Reading

SAMPLE = 200_000
# The share of the time that each network gets; the decoder is much the slower to learn.
TAGGER_SHARE = 0.3


class Record(msgspec.Struct):
    tagger_words: list[str]
    decoder_words: list[str]
    minutes: float
    seen: dict[str, int]


def numbered(words):
    return {word: number for number, word in enumerate(words)}


def vocabulary(sentences, least):
    counts = Counter(word for words in sentences for word in words)
    return ["<pad>", "<unk>", "<s>", "</s>", *(word for word, count in counts.most_common() if count >= least)]


def ids(sentences, numbers):
    return padded([[numbers.get(word, UNKNOWN) for word in words] or [UNKNOWN] for words in sentences])


def train(corpus, folder: Path, minutes: float):
    chance = Random(0)
    torch.manual_seed(0)
    examples = [corpus.paper_example(chance) for _ in range(SAMPLE)]
    labelled = folder / "classes.txt"
    labelled.write_text("".join(f"__label__{bool(example.question)} {example.text}\n" for example in examples))
    fasttext.train_supervised(str(labelled), epoch=10, thread=1, verbose=0).save_model(str(folder / "classifier.bin"))

    tagged, pairs = [], []
    for text, place, question, _ in (example for example in examples if example.question):
        before, name, after = (part.split() for part in (text[: place[0]], text[place[0] : place[1]], text[place[1] :]))
        tags = [OUTSIDE] * len(before) + [BEGINS] + [INSIDE] * (len(name) - 1) + [OUTSIDE] * len(after)
        tagged.append((before + name + after, tags))
        pairs.append(([*before, POI, *after], question.lower().replace("@", POI).removesuffix("?").split()))
    tagger_words = vocabulary((words for words, _ in tagged), 2)
    decoder_words = vocabulary((words for pair in pairs for words in pair), 1)
    tagger, decoder = BiLstmCrf(len(tagger_words)), AttentionLstm(len(decoder_words))
    by_tagger, by_decoder = numbered(tagger_words), numbered(decoder_words)

    def tagger_loss(batch):
        return tagger.loss(ids([words for words, _ in batch], by_tagger), padded([tags for _, tags in batch]))

    def decoder_loss(batch):
        wanted = padded([[*map(by_decoder.get, question), END] for _, question in batch])
        return decoder.loss(ids([query for query, _ in batch], by_decoder), wanted)

    seen = {
        "fastText": SAMPLE,
        "Bi-LSTM-CRF": _fit(tagger, tagger_loss, tagged, 60 * minutes * TAGGER_SHARE),
        "LSTM with attention": _fit(decoder, decoder_loss, pairs, 60 * minutes * (1 - TAGGER_SHARE)),
    }
    torch.save([tagger.state_dict(), decoder.state_dict()], folder / "networks.pt")
    (folder / "record.json").write_bytes(msgspec.json.encode(Record(tagger_words, decoder_words, minutes, seen)))


def _fit(network, loss, examples, seconds):
    """Train for so much CPU time, and say how many examples that came to."""
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    chance, started = Random(0), time.process_time()
    with tqdm(desc=type(network).__name__, unit="example", mininterval=1) as progress:
        while (spent := (time.process_time() - started) / seconds) < 1:
            optimiser.param_groups[0]["lr"] = 4e-3 * min(1, 2 * (1 - spent))
            optimiser.zero_grad()
            loss(chance.sample(examples, BATCH)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            progress.update(BATCH)
        return progress.n


class PaperStack:
    def __init__(self, folder: Path):
        torch.set_num_threads(1)
        self.record = record = msgspec.json.decode((folder / "record.json").read_bytes(), type=Record)
        self._classifier = fasttext.load_model(str(folder / "classifier.bin"))
        self._tagger, self._decoder = BiLstmCrf(len(record.tagger_words)), AttentionLstm(len(record.decoder_words))
        for network, weights in zip((self._tagger, self._decoder), torch.load(folder / "networks.pt"), strict=True):
            network.eval().load_state_dict(weights)
        self._by_tagger, self._by_decoder = numbered(record.tagger_words), numbered(record.decoder_words)

    @torch.inference_mode()
    def read(self, queries, *, all_live=False):
        """`all_live` sends every query through all three models, as timing them calls for."""
        sentences = [query.lower().removesuffix("?").split() for query in queries]
        labels, _ = self._classifier.predict([" ".join(words) for words in sentences])
        readings = [Reading(all_live or label == ["__label__True"], 1.0) for label in labels]
        if not (live := [at for at, reading in enumerate(readings) if reading.live]):
            return readings
        names, gapped = [], []
        for at, tags in zip(
            live, self._tagger.decode(ids([sentences[at] for at in live], self._by_tagger)), strict=True
        ):
            words = sentences[at]
            start = end = next((n for n, tag in enumerate(tags[: len(words)]) if tag != OUTSIDE), len(words))
            while end < len(words) and (end == start or tags[end] == INSIDE):
                end += 1
            names.append(" ".join(words[start:end]))
            gapped.append([*words[:start], POI, *words[end:]])
        for at, name, written in zip(live, names, self._decoder.decode(ids(gapped, self._by_decoder)), strict=True):
            text = " ".join(self.record.decoder_words[number] for number in written) or POI
            readings[at] = Reading(True, 1.0, name or None, not name, f"{text[0].upper()}{text[1:]}?")
        return readings
