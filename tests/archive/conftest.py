from functools import cache

import numpy as np
import pytest

from closeup.archive.engine import Engine
from closeup.archive.evaluation import index_of
from closeup.archive.texts import Entry
from closeup.archive.weights import Weights, stages_named
from closeup.sentences import Sentences
from closeup.settings import SHIPPED_MODELS, Settings

DEFAULT_STAGES = Settings().archive_stages


class Encoder:
    """The shipped encoder, which embeds no text twice."""

    def __init__(self):
        sentences = Sentences(SHIPPED_MODELS)
        self._one = cache(lambda text: sentences.embed([text])[0])

    def embed(self, texts):
        return np.array([self._one(text) for text in texts])


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(scope="session")
def engine_of(encoder):
    """An engine over texts, each of which is its own id, or over entries."""

    def engine_of(*items, stages=DEFAULT_STAGES):
        entries = [item if isinstance(item, Entry) else Entry(item, id=item, key=key) for key, item in enumerate(items)]
        engine = Engine(encoder, Weights.read(SHIPPED_MODELS), stages_named(stages), index_of(entries, encoder))
        engine.commit()
        return engine

    return engine_of
