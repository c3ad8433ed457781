"""The test collections with relevance judgments, as archives."""

import pickle
from collections import defaultdict

import numpy as np
import pytest

from closeup.archive.evaluation import Posed, index_of, pose, read_cases
from closeup.archive.stored import encoder_name
from closeup.archive.texts import Entry, Text
from closeup.sentences import Sentences
from closeup.settings import Settings
from closeup.understanding.evaluation import read_lines

SETTINGS = Settings.read()


class Remembering:
    """The encoder, with its vectors kept in pytest's cache: embedding a collection takes most of a first run."""

    def __init__(self, cache):
        self._file = cache.mkdir("vectors") / encoder_name(SETTINGS.models)
        self._known = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._sentences = Sentences(SETTINGS.models)

    def embed(self, texts):
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, self._sentences.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.write_bytes(pickle.dumps(self._known))


def public(name):
    if not (SETTINGS.public_data and (path := SETTINGS.public_data / f"{name}.jsonl.gz").exists()):
        pytest.skip(f"CLOSEUP_PUBLIC_DATA names no folder with {name}; docs/archive.md says where it is published")
    return path


def semeval(encoder, split="test2016"):
    """Every candidate of the split in one index, and its questions."""
    return pose(read_cases(public(f"cqa/semeval-B.{split}")), encoder)


def cranfield(encoder):
    """The 1,400 abstracts in an index, and the 225 queries, each posed with its relevant abstracts."""
    documents, queries, qrels = (
        read_lines(public(f"ir/cranfield.{part}"), dict) for part in ("docs", "queries", "qrels")
    )
    entries = [
        Entry(one["title"], one["text"].removeprefix(one["title"]).strip(), id=str(one["id"]), key=one["id"])
        for one in documents
    ]
    index, relevant = index_of(entries, encoder), defaultdict(list)
    for judgment in qrels:
        if judgment["relevance"]:
            relevant[judgment["query"]].append(index.row_of[judgment["doc"]])
    return index, [Posed(Text.of(one["text"]), rows := relevant[one["id"]], [True] * len(rows)) for one in queries]
