"""The paper's two networks, at its sizes."""

import random

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PAD, UNKNOWN, START, END = range(4)
OUTSIDE, BEGINS, INSIDE = range(3)
MOST_STEPS = 20


def run(lstm, embedded, ids):
    lengths = (ids != PAD).sum(1)
    states, last = lstm(pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False))
    return pad_packed_sequence(states, batch_first=True)[0], last


class BiLstmCrf(nn.Module):
    """Embeddings of 128, a hidden state of 512 over the two directions, IOB tags."""

    def __init__(self, words):
        super().__init__()
        self.embed, self.lstm = nn.Embedding(words, 128), nn.LSTM(128, 256, batch_first=True, bidirectional=True)
        self.emit, self.moves = nn.Linear(512, 3), nn.Parameter(torch.zeros(3, 3))

    def loss(self, ids, tags):
        emitted, real = self.emit(run(self.lstm, self.embed(ids), ids)[0]), ids != PAD
        gold = (emitted.gather(2, tags[..., None])[..., 0] * real).sum(1)
        gold = gold + (self.moves[tags[:, :-1], tags[:, 1:]] * real[:, 1:]).sum(1)
        paths = emitted[:, 0]
        for at in range(1, ids.shape[1]):
            longer = (paths[:, :, None] + self.moves).logsumexp(1) + emitted[:, at]
            paths = torch.where(real[:, at, None], longer, paths)
        return (paths.logsumexp(1) - gold).mean()

    def decode(self, ids):
        emitted, real = self.emit(run(self.lstm, self.embed(ids), ids)[0]), ids != PAD
        best, sources = emitted[:, 0], []
        for at in range(1, ids.shape[1]):
            longer, source = (best[:, :, None] + self.moves).max(1)
            best = torch.where(real[:, at, None], longer + emitted[:, at], best)
            sources.append(torch.where(real[:, at, None], source, torch.arange(3)))
        tags = [best.argmax(1, keepdim=True)]
        for source in reversed(sources):
            tags.append(source.gather(1, tags[-1]))
        return torch.cat(tags[::-1], 1).tolist()


class AttentionLstm(nn.Module):
    """An encoder and a decoder of two layers of 256, with 5% dropout and teacher forcing half the time."""

    def __init__(self, words):
        super().__init__()
        self.embed = nn.Embedding(words, 256)
        self.encoder, self.decoder = (nn.LSTM(256, 256, 2, batch_first=True, dropout=0.05) for _ in range(2))
        self.join, self.out = nn.Linear(512, 256), nn.Linear(256, words)

    def loss(self, ids, wanted):
        memory, state = run(self.encoder, self.embed(ids), ids)
        word, scores, forced = torch.full((len(ids), 1), START), [], random.random() < 0.5
        for at in range(wanted.shape[1]):
            score, state = self._step(word, state, memory, ids)
            word = wanted[:, at, None] if forced else score.argmax(2)
            scores.append(score)
        return nn.functional.cross_entropy(torch.cat(scores, 1).flatten(0, 1), wanted.flatten(), ignore_index=PAD)

    def decode(self, ids):
        memory, state = run(self.encoder, self.embed(ids), ids)
        words, ended = [torch.full((len(ids), 1), START)], torch.zeros(len(ids), 1, dtype=torch.bool)
        while len(words) <= MOST_STEPS and not ended.all():
            score, state = self._step(words[-1], state, memory, ids)
            words.append(score.argmax(2))
            ended |= words[-1] == END
        return [row[: [*row, END].index(END)] for row in torch.cat(words[1:], 1).tolist()]

    def _step(self, word, state, memory, ids):
        output, state = self.decoder(self.embed(word), state)
        weights = (output @ memory.transpose(1, 2)).masked_fill((ids == PAD)[:, None], -1e4).softmax(2)
        return self.out(self.join(torch.cat([output, weights @ memory], 2)).tanh()), state
