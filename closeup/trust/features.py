"""What answer quality is judged by: the feature families of Pelleg and others, and the answer's meaning."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from closeup.sentences import Sentences, Vectors
from closeup.trust.lexicon import any_of, listed
from closeup.trust.screen import is_abusive

Floats = NDArray[np.float64]

FAMILIES = {
    "style": ("rare_words", "capitals", "exclaims", "asks", "ends_asking", "trails_off", "emoticon", "abuse"),
    "statistics": (
        "length",
        "size",
        "word_length",
        "digits",
        "names",
        "link",
        "mention",
        "first_person",
        "second_person",
    ),
    "language_model": ("fluency",),
    "feedback": ("thanks",),
    "reputation": ("reputation",),
    "question": ("shared_words", "nearness", "nearness_to_best"),
    "other_answers": (
        "agreement",
        "closest_other",
        "position",
        "lateness",
        "by_asker",
        "author_again",
        "author_replies",
    ),
    "clarity": ("variety", "evasions", "directions"),
    "sentiment": ("pleased", "displeased"),
}
NAMES = tuple(name for family in FAMILIES.values() for name in family)
LETTERS = 28  # a to z, any digit, and everything else
COMMON_WORDS, LEAST_USES = 400, 5

_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_TOKEN = re.compile(r"[a-z']{1,20}|[^\w\s\ud800-\udfff\0]")
_EVASION = re.compile(rf"\b{any_of('evasions')}\b")
_DIRECTION = re.compile(rf"\b{any_of('directions')}\b")
_MENTION = re.compile(r"(?<!\w)@")
_EMOTICON = re.compile(r"[:;]-?[()DPp]|[\U0001f600-\U0001f64f]")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]")
_CODES = np.zeros(256, np.intp)
_CODES[ord("a") : ord("z") + 1], _CODES[ord("0") : ord("9") + 1] = np.arange(1, 27), 27
_PLEASED, _DISPLEASED = frozenset(listed("pleased")), frozenset(listed("displeased"))


class Reply(NamedTuple):
    text: str
    author: str | None = None


class Thread(NamedTuple):
    question: str
    replies: Sequence[Reply]  # the oldest first
    asker: str | None = None


class Language(NamedTuple):
    """How answers are written. Neither part is large enough to give a text away."""

    trigrams: Floats  # the log chance, in good answers, of each letter after each two
    common: dict[str, int]  # the commonest words and marks, numbered

    @classmethod
    def of(cls, good: Iterable[str], every: Iterable[str]) -> "Language":
        counts = np.full(LETTERS**3, 0.1)
        for text in good:
            np.add.at(counts, _trigrams(text), 1)
        table = counts.reshape(-1, LETTERS)
        used = Counter(token for text in every for token in sorted(_tokens(text)))
        common = [token for token, count in used.most_common(COMMON_WORDS) if count >= LEAST_USES]
        return cls(np.log(table / table.sum(axis=1, keepdims=True)).ravel(), {w: at for at, w in enumerate(common)})

    def bag(self, text: str) -> Floats:
        """Which common words a text has: the small ones, such as "if" and "try", that a sentence vector blurs."""
        found = np.zeros(len(self.common))
        found[[self.common[token] for token in _tokens(text) if token in self.common]] = 1
        return found / math.sqrt(found.sum() + 3)


def describe(
    thread: Thread, vectors: Vectors, language: Language, sentences: Sentences, most: int | None = None
) -> Floats:
    """A row for each of the first `most` replies: NAMES, vector, words. `vectors` begins with the question's."""
    question, replies = vectors[0], vectors[1:]
    nearness, asked = replies @ question, _long_words(thread.question)
    best, authors = nearness.max(), [reply.author for reply in thread.replies]
    written = Counter(authors)
    rows = []
    for at, reply in enumerate(thread.replies[:most]):
        # With no other answer to compare with, the question stands in.
        others = np.delete(replies @ replies[at], at) if len(replies) > 1 else nearness
        signs = _of_text(reply.text, sentences) | {
            "fluency": language.trigrams[_trigrams(reply.text)].mean(),
            # The logarithm of one more than the thanks, and the author's accuracy less a newcomer's. The server
            # knows them only later, and brings them in with `Quality.nudged`.
            "thanks": 0,
            "reputation": 0,
            "shared_words": math.log1p(len(asked & _long_words(reply.text))),
            "nearness": nearness[at],
            "nearness_to_best": nearness[at] - best,
            "agreement": others.mean(),
            "closest_other": others.max(),
            "position": math.log1p(min(at, 9)),
            "lateness": min(at, 9),
            "by_asker": reply.author is not None and reply.author == thread.asker,
            "author_again": reply.author is not None and reply.author in authors[:at],
            "author_replies": math.log(written[reply.author]) if reply.author else 0,
        }
        rows.append([signs[name] for name in NAMES])
    bags = [language.bag(reply.text) for reply in thread.replies[:most]]
    return np.hstack([np.array(rows, np.float64), replies[:most], np.array(bags)])


def _of_text(text: str, sentences: Sentences) -> dict[str, float]:
    lower = text.lower().replace("’", "'")
    words = _WORD.findall(lower)
    count, letters = max(len(words), 1), sum(map(str.isalpha, text))
    return {
        "rare_words": sum(word.isalpha() and not sentences.knows(word) for word in words) / (count + 1),
        "capitals": sum(map(str.isupper, text)) / (letters + 5),
        "exclaims": math.log1p(text.count("!")),
        "asks": math.log1p(text.count("?")),
        "ends_asking": text.rstrip().endswith("?"),
        "trails_off": ".." in text or "…" in text,
        "emoticon": bool(_EMOTICON.search(text)),
        "abuse": is_abusive(text),
        "length": math.log(count),
        "size": math.sqrt(min(len(text), 1000)),
        "word_length": min(sum(map(len, words)) / count, 10),
        "digits": any(map(str.isdigit, text)),
        "names": math.log1p(len(_NAME.findall(text))),
        "link": "http" in lower or "www." in lower,
        "mention": bool(_MENTION.search(text)),
        "first_person": sum(word in ("i", "i'm", "my", "me") for word in words) / (count + 1),
        "second_person": sum(word in ("you", "your", "u", "ur") for word in words) / (count + 1),
        "variety": len(set(words)) / count,
        "evasions": len(_EVASION.findall(lower)) / math.sqrt(count),
        "directions": math.log1p(len(_DIRECTION.findall(lower))),
        "pleased": sum(word in _PLEASED for word in words) / math.sqrt(count),
        "displeased": sum(word in _DISPLEASED for word in words) / math.sqrt(count),
    }


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(text.lower()))


def _long_words(text: str) -> set[str]:
    """Cut to five letters, which does for stemming."""
    return {word[:5] for word in _WORD.findall(text.lower()) if len(word) > 3}


def _trigrams(text: str) -> NDArray[np.intp]:
    codes = _CODES[np.frombuffer(f"  {text.lower()} ".encode("ascii", "replace"), np.uint8)]
    return np.asarray((codes[:-2] * LETTERS + codes[1:-1]) * LETTERS + codes[2:])
