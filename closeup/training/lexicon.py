"""Counting words to make the lexicon: which are known, which are names, which take capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log
from random import Random

from tqdm import tqdm

from closeup.training.corpus import Corpus
from closeup.training.patterns import Pattern
from closeup.understanding.lexicon import FREQUENT, SHORTEST, Lexicon, Speller

# A word counts as known from this many sightings. Rarer names stay unknown in training, as new ones are in use.
LEAST_COUNT = 3
# A word that is one slip from another this many times as common is a reviewer's slip ("resturant").
SLIP_RATIO = 40
# One pattern's use of a word weighs as much as this many sightings in reviews: searches are like the patterns.
PATTERN_WEIGHT = FREQUENT // 8
# The borders of nameness 1 to 5, as the logarithm of how much commoner a word is in names than in sentences.
NAMENESS_STEPS = (-2.0, -0.3, 1.2, 2.7)

_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?")
_LONG_NAME = re.compile(r"\b[A-Z][a-z']+(?: [A-Z][a-z']+)+\b")


def build_lexicon(corpus: Corpus, reviews: list[str], dictionary: Iterable[str]) -> Lexicon:
    """`dictionary` is the pretrained encoder's vocabulary."""
    chance = Random(0)
    sentences = _count(tqdm(reviews + corpus.web, "Counting words", unit="text"))
    names = _count(name for kind in corpus.public_names.values() for name in kind)
    names += _count(pattern.draw(chance)[0] for pattern in corpus.written_names for _ in range(300))
    asked = _count(_all_words(pattern.question or "", pattern) for pattern in corpus.live)
    typed = _count(pattern.spelt_out() for pattern in corpus.live + corpus.generic)
    spelt_right = {word for word in dictionary if word.isascii() and word.isalpha()} | set(asked)

    weights = Counter({word: count for word, count in sentences.items() if count >= 40 and word in spelt_right})
    weights.update(dict.fromkeys(asked, PATTERN_WEIGHT))
    weights.update(
        {word: PATTERN_WEIGHT * n for word, n in _count(p.draw(chance)[1] or "" for p in corpus.live).items()}
    )
    targets = {word: weight for word, weight in weights.items() if len(word) >= SHORTEST and word.isalpha()}
    speller = Speller(Lexicon({}, targets, {}))
    seen = sentences + names
    known = spelt_right | set(typed)
    for word, count in seen.items():
        if (count >= LEAST_COUNT or sentences[word] > 1) and word not in known:
            meant = speller.nearest(word)
            if meant is None or targets[meant] < SLIP_RATIO * count:
                known.add(word)

    sentences += Counter({word: 10 * min(count, 10) for word, count in typed.items()})
    scale = sentences.total() / names.total()
    nameness = {
        word: 1
        + sum(log((names[word] + 0.5) * scale / (sentences[word] + 0.5 * scale)) > step for step in NAMENESS_STEPS)
        for word in sorted(known)
    }
    return Lexicon(nameness, dict(sorted(targets.items())), _capitals(corpus.live, reviews))


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in _WORD.findall(text.lower()))


def _all_words(text: str, pattern: Pattern) -> str:
    """A pattern's text with every value of its lists."""
    lists = pattern.lists or {}
    return re.sub(r"\$([a-z_]\w*)", lambda found: ", ".join(lists.get(found[1], ())), text)


def _capitals(live: list[Pattern], reviews: list[str]) -> dict[str, str]:
    """Words that the questions always write with a capital: "ATM" and "Tesla", but not the halves of "Hot Wheels"."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pattern in live:
        text = _all_words((pattern.question or "").partition(" ")[2], pattern)
        for word in re.findall(r"[\w'&-]+", _LONG_NAME.sub("", text)):
            forms[word.lower()][word] += 1
    written = Counter(word for text in reviews for word in _WORD.findall(text))
    return {
        word: form
        for word, found in sorted(forms.items())
        if word not in found and (not (form := found.most_common(1)[0][0]).istitle() or written[word] <= written[form])
    }
