"""An endless, seeded stream of examples: patterns filled with names and varied as people would vary them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

from closeup.domain import Invalid
from closeup.training import variation
from closeup.training.paper import PaperGenerator
from closeup.training.patterns import EXAMPLES, KINDS, Pattern, read_patterns, shipped
from closeup.training.public import PublicData
from closeup.training.wordgraph import WordGraph
from closeup.understanding.evaluation import Case
from closeup.understanding.templates import OPENERS, POI
from closeup.understanding.wording import PREPOSITIONS, TIMES

# An operator's few examples would drown among ten thousand, so they are repeated up to this share of the draws.
OWN_SHARE, MOST_REPEATS = 0.2, 30
_STOP_WORDS = OPENERS | PREPOSITIONS | frozenset("the a an you i it there be many much that with and your ?".split())


class Example(NamedTuple):
    text: str
    place: tuple[int, int] | None
    """The characters that name the place."""
    question: str | None
    """With `@` for the place; none where the query is generic."""
    place_known: bool = True
    """False for public queries, in which nobody has marked the names."""

    def case(self) -> Case:
        place = self.text[self.place[0] : self.place[1]] if self.place else None
        return Case(self.text, bool(self.question), place, question=self.question and self.question.replace("@", POI))


class Names:
    def __init__(self, written: list[Pattern], public: dict[str, list[str]], classes: dict[str, list[str]]) -> None:
        self._public = public
        wider = {
            "locality": public.get("locality"),
            "adjective": classes.get("adjective"),
            "noun": classes.get("count"),
        }
        self._written: defaultdict[str, list[tuple[Pattern, Pattern]]] = defaultdict(list)
        for pattern in written:
            widened = replace(pattern, lists=(pattern.lists or {}) | {k: words for k, words in wider.items() if words})
            for kind in pattern.kinds:
                self._written[kind].append((pattern, widened))

    def draw(self, kinds: tuple[str, ...], chance: Random) -> str:
        # Anything gets asked about anywhere, so a fifth of the names ignore the kinds that fit.
        kind = chance.choice(kinds if chance.random() < 0.8 else list(self._written))
        if (roll := chance.random()) < 0.3 and (names := self._public.get(kind if roll < 0.22 else "other")):
            name = chance.choice(names)
            name = name.title() if name.isupper() else name
        else:
            name = chance.choice(self._written[kind])[chance.random() < 0.6].draw(chance)[0]
        return name.replace("'", "") if chance.random() < 0.6 else name


class Corpus:
    def __init__(self, graph: WordGraph | None, public: PublicData, own: list[Pattern]) -> None:
        own_names = [pattern for pattern in own if pattern.subject == "names"]
        own = [pattern for pattern in own if pattern.subject != "names"]
        self.live = _joined(shipped("live"), [pattern for pattern in own if pattern.question])
        self.generic = _joined(shipped("generic"), [pattern for pattern in own if not pattern.question])
        self.written_names = read_patterns(EXAMPLES / "names.txt") + own_names
        self.public_names = public.place_names()
        self.web = [text.replace("@", " ") for text in public.web_questions()]
        self._bookings = [text.replace("@", " ") for text in public.bookings()]
        self.word_classes = graph.classes if graph else {}
        self._classes: defaultdict[str, list[str]] = defaultdict(list)
        for word, word_class in self.word_classes.items():
            self._classes[word_class].append(word)
        self.names = Names(self.written_names, self.public_names, self._classes)
        asked = {word for pattern in self.live for word in pattern.spelt_out().lower().split()}
        self._topics = [w for text in self.web for w in text.lower().split() if w.isalpha() and w not in asked]
        self._vocabulary = sorted(word for word in asked & set(self.word_classes) if word not in TIMES)
        self._listed = [pattern for pattern in self.generic if pattern.subject in ("topics", "kinds of place")]
        self._paper = PaperGenerator(graph) if graph and graph.pairs else None
        self._live_weights = list(accumulate(map(_weight, self.live)))

    def wording(self, chance: Random) -> tuple[Pattern, str, str]:
        """A live query and its question, with `@` for the place."""
        pattern = chance.choices(self.live, cum_weights=self._live_weights)[0]
        query, drawn = pattern.draw(chance)
        question = drawn or ""
        if (roll := chance.random()) < 0.03 and self._paper:
            query, question = self._paper.draw(chance, faithful=True)
        elif roll > 0.87:
            query, question = variation.as_typed(question, chance)
        elif not query or (roll > 0.72 and " @" in question and "@'" not in question):
            query, question = variation.keywords(question, chance)
        if chance.random() < 0.2:
            query, question = self._other_subject(query, question, chance)
        if roll <= 0.87 or chance.random() < 0.2:
            query, question = variation.reworded(query, question, chance)
        return pattern, query, variation.place_last(query, variation.long_queue(query, question))

    def example(self, chance: Random) -> Example:
        if chance.random() < 0.48:
            pattern, query, question = self.wording(chance)
            if chance.random() < 0.06:
                query = variation.without_name(query, chance)
            return self._typed(query, question, pattern, chance)
        roll, pattern = chance.random(), chance.choice(self.generic)
        if roll < 0.32 and self.web:
            text = chance.choice(self._bookings if roll < 0.01 and self._bookings else self.web)
            if roll > 0.1:
                words = [word for word in text.split() if word.lower() not in _STOP_WORDS]
                start = chance.randrange(max(1, len(words) - 2))
                text = " ".join(words[start : start + chance.randint(2, 4)]) or text
            return self._typed(text.removesuffix(" ?"), None, pattern, chance)._replace(place_known=False)
        if roll < 0.4 and self._vocabulary:
            # Live words alone, with neither a place nor a time, ask nothing.
            return self._typed(
                " ".join(chance.choices(self._vocabulary, k=chance.randint(1, 4))), None, pattern, chance
            )
        if roll > 0.88:
            # Most searches that name a place have nothing to do with what is going on there.
            topic = " ".join(chance.choices(self._topics, k=chance.choice([0, 1, 1, 2, 2, 3]) if self._topics else 0))
            return self._typed(f"@ {topic}".strip() if roll < 0.96 else f"{topic} @".strip(), None, pattern, chance)
        query = (chance.choice(self._listed) if roll > 0.70 else pattern).draw(chance)[0]
        if query.startswith("@ ") and chance.random() < 0.2:
            query = f"{query[2:]} @"
        return self._typed(query, None, pattern, chance)

    def paper_example(self, chance: Random) -> Example:
        """As the paper drew them: half from the word graph, half real generic queries."""
        if not (self._paper and self.web):
            raise Invalid("The paper's examples need a word graph with pairs, and CLOSEUP_PUBLIC_DATA; give both.")
        if chance.random() < 0.5:
            return Example(chance.choice(self.web).removesuffix(" ?").lower(), None, None, place_known=False)
        query, question = self._paper.draw(chance, faithful=False)
        name, at = self.names.draw(KINDS, chance).lower(), query.index("@")
        return Example(query.replace("@", name), (at, at + len(name)), question)

    def written_query(self, chance: Random) -> str:
        """A query made only of what was written for the project, and so free to be passed on."""
        query = ""
        while not query:
            query = chance.choice(self.live if chance.random() < 0.7 else self.generic).draw(chance)[0]
        return query.replace("@", chance.choice(self.written_names).draw(chance)[0].lower())

    def _other_subject(self, query: str, question: str, chance: Random) -> tuple[str, str]:
        """Swap a word for another of its class, or qualify it, so that no subject is needed to read a query."""
        asked, said = query.split(), question.removesuffix("?").split()
        shared = [word for word in asked if word in self.word_classes and word in said and word not in _KEPT]
        if not shared:
            return query, question
        word = chance.choice(shared)
        word_class = self.word_classes[word]
        if word_class != "adjective" and chance.random() < 0.5:
            other = f"{chance.choice(self._classes[chance.choice(list(self._classes))])} {word}"
        else:
            other = chance.choice(self._classes[word_class])
        if not _KEPT.isdisjoint(other.split()):
            return query, question
        return " ".join(other if w == word else w for w in asked), " ".join(
            other if w == word else w for w in said
        ) + "?"

    def _typed(self, query: str, question: str | None, pattern: Pattern, chance: Random) -> Example:
        before, gap, after = query.partition("@")
        name = gap and (
            pattern.place if pattern.place and chance.random() < 0.5 else self.names.draw(pattern.kinds, chance)
        )
        if (roll := chance.random()) < 0.02 and before.endswith(" at "):
            before = f"{before[:-3]}@ "
        elif roll < 0.04 and not before and after.startswith(" "):
            after = chance.choice([",", ":", " -"]) + after
        elif roll > 0.95 and before.endswith((" at ", " on ", " in ")) and not name.lower().startswith("the "):
            before += "the "
        parts = [before, name, after.replace("@", " ")]
        if chance.random() < 0.1:
            at = chance.randrange(3)
            parts[at] = variation.mistyped(parts[at], chance)
        cases: list[Callable[[str], str]] = [str.lower, str, str.title, str.upper]
        [case] = chance.choices(cases, [80, 17, 2, 1])
        before, name, after = map(case, parts)
        text = before + name + after + ("?" if chance.random() < (0.2 if query.split()[0] in OPENERS else 0.03) else "")
        if case is str and text[:1].isascii() and chance.random() < 0.6:
            text = text[:1].upper() + text[1:]
        return Example(text, (len(before), len(before) + len(name)) if name else None, question)


# These shape the question, so they are never swapped.
_KEPT = frozenset(
    "queue line wait time price length status situation conditions condition many much long stock today tonight "
    "morning afternoon evening people anyone moment temperature level height depth score available open sure last "
    "next other same own few such little lot lots history reviews review menu address website tickets hours".split()
)


def _weight(pattern: Pattern) -> float:
    """A pattern that draws on lists, or leaves its query to be derived, stands for many more than one that does not."""
    listed = "$" in (pattern.question or "")
    return (1.5 if listed else 1) if pattern.query else (12 if listed else 2)


def _joined(patterns: list[Pattern], own: list[Pattern]) -> list[Pattern]:
    repeats = min(MOST_REPEATS, int(OWN_SHARE * len(patterns) / len(own))) if own else 0
    return patterns + own * max(1, repeats)
