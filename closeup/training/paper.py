"""The paper's generator: questions in three forms from the word graph, and queries derived from them."""

from collections import defaultdict
from itertools import accumulate
from math import sqrt
from random import Random

from closeup.training.wordgraph import Pair, WordGraph
from closeup.understanding.wording import PLACE


class PaperGenerator:
    def __init__(self, graph: WordGraph) -> None:
        self._graph = graph
        # The root keeps "good food" from being every tenth question.
        self._all = list(accumulate(sqrt(pair.count) for pair in graph.pairs))
        self._passing = list(accumulate(sqrt(pair.count) * bool(pair.fresh_minutes) for pair in graph.pairs))
        self._alike: defaultdict[str, list[str]] = defaultdict(list)
        for pair in graph.pairs:
            self._alike[pair.adjective].append(pair.noun)

    def draw(self, chance: Random, *, faithful: bool) -> tuple[str, str]:
        """A query and its question, each with `@` for the place.

        `faithful` keeps to what changes within a day, and to queries that hold every word of their question. The
        paper also swapped words and added stray ones, which taught its model to drop words that mattered.
        """
        weights = self._passing if faithful and self._passing[-1] else self._all
        pair = chance.choices(self._graph.pairs, cum_weights=weights)[0]
        links = self._graph.links.get(pair.noun)
        link = chance.choice(links) if links and chance.random() < 0.2 else ""
        form = chance.randrange(3)
        question = self._question(pair, link, form)
        if chance.random() < 0.2:
            return question.removesuffix("?").lower(), question
        noun, adjective = pair.noun, pair.adjective
        if faithful:
            units = [f"{noun} {link} {adjective}" if form == 0 else f"{adjective} {noun} {link}", PLACE]
            question = self._question(pair, link, min(form, 1))
        else:
            noun = chance.choice([noun, noun, *self._graph.nouns[noun].synonyms])
            described = (
                f"{noun} {pair.attribute}" if pair.attribute and chance.random() < 0.3 else f"{adjective} {noun}"
            )
            units = [described, link, PLACE, *chance.choices(self._alike[adjective], k=chance.randrange(4))]
        chance.shuffle(units)
        return " ".join(" ".join(units).split()), question

    def _question(self, pair: Pair, link: str, form: int) -> str:
        noun_form = self._graph.nouns[pair.noun].form
        verb = "Are" if noun_form == "plural" else "Is"
        article = "" if noun_form != "count" else "an" if pair.adjective[0] in "aeiou" else "a"
        thing = f"{article} {pair.adjective} {pair.noun} {link}"
        forms = (
            f"{verb} the {pair.noun} {link} at @ {pair.adjective}",
            f"{verb} there {thing} at @",
            f"Does @ have {thing}",
        )
        return " ".join(f"{forms[form]} {'right now' if pair.fresh_minutes else ''}".split()) + "?"
