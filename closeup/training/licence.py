"""Learning from the examples which words a question may drop or add."""

from collections import Counter, defaultdict
from random import Random

from closeup.training.corpus import Corpus
from closeup.understanding.wording import Licence, changes
from closeup.understanding.words import MARKS, split

SAMPLE = 60_000
# A word that questions keep five times in six is content, whatever the sixth did.
DROPPED_SHARE = 1 / 6
# A word that nearly no question keeps has no place in a well-formed one.
SLANG_SHARE = 0.9
# One chatty pattern that drops "battery" does not make filler of a noun.
LEAST_PATTERNS = 3
# Added to one question in 600, a word is part of how questions are built rather than a claim.
GLUE_FROM = SAMPLE // 600
# A word stands in for another when it comes in most of the cases where that one goes, and far more than by chance.
EXCHANGE_SHARE, EXCHANGE_LIFT = 0.6, 8


def to_words(query: str, question: str) -> tuple[list[str], list[str]]:
    """Both as the writer has them. A hyphen stays only where the searcher typed it."""
    asked, said = (
        [word.plain for word in split(text.replace(" & ", " and ")) if word.plain not in MARKS]
        for text in (query, question)
    )
    return asked, [part for word in said for part in ([word] if word in asked else word.split("-"))]


def learn_licence(corpus: Corpus) -> Licence:
    chance = Random(2)
    seen, dropped, added = Counter[str](), Counter[str](), Counter[str]()
    exchanged: defaultdict[str, Counter[str]] = defaultdict(Counter)
    beside: defaultdict[str, Counter[str]] = defaultdict(Counter)
    dropping: defaultdict[str, set[str]] = defaultdict(set)
    for _ in range(SAMPLE):
        pattern, *texts = corpus.wording(chance)
        query, question = to_words(*texts)
        gone, new = changes(query, question)
        seen.update(words := set(query))
        dropped.update(gone)
        added.update(new)
        for word in words:
            beside[word].update(new)
        for word in gone:
            exchanged[word].update(new)
            dropping[word].add(pattern.query)

    droppable = {
        word: sorted(
            other
            for other, together in exchanged[word].items()
            if together >= count * max(EXCHANGE_SHARE, EXCHANGE_LIFT * added[other] / SAMPLE)
        )
        for word, count in dropped.items()
        if count >= DROPPED_SHARE * seen[word]
    }
    for word in [word for word, exchanges in droppable.items() if not exchanges and word in corpus.word_classes]:
        if len(dropping[word]) < LEAST_PATTERNS:
            del droppable[word]
    glue = {word for word, count in added.items() if count >= GLUE_FROM}
    brings = {
        word: brought
        for word, others in beside.items()
        if (
            brought := sorted(
                new for new, count in others.items() if new not in glue and count >= DROPPED_SHARE * seen[word]
            )
        )
    }
    slang = {word for word in droppable if dropped[word] >= SLANG_SHARE * seen[word]}
    return Licence(droppable, slang, glue, brings)
