"""A batch of queries through the speller, the tagger, the writer and its guards."""

from pathlib import Path

import msgspec

from closeup.domain import Invalid
from closeup.understanding.gists import gist
from closeup.understanding.lexicon import SHORTEST, Lexicon, Speller
from closeup.understanding.reading import PLAIN_NAME, Reading
from closeup.understanding.tagger import Tagger, Tagging
from closeup.understanding.templates import OPENERS, WH_OPENERS
from closeup.understanding.wording import PLACE, Gap, Licence, acceptable, leave_gap, printed, safe_wording, says_here
from closeup.understanding.words import Word, is_latin, split, stretch
from closeup.understanding.writer import Draft, Writer

# Half of the training queries are live, and far fewer of a search box's. Up to here the validation set loses 1% of
# its live queries, and past 0.9 it loses them fast.
LIVE_FROM = 0.85
# Below this the tagger is sure of a generic query, whatever it names: "is facebook down".
UNSURE_FROM = 0.1
# A second try has to do better than a first. From here on the validation set's generic queries all stay so.
LIVE_AT_SECOND_TRY = 0.92
PLAIN_WORDS = split(PLAIN_NAME)
# Keeping a query as typed skips the writer, so the tagger has to be sure that it needs no mending.
WORDED_FROM = 0.9
# A draft this likely leaves no room for a rival worth showing. Below it the beam runs, at four times the cost.
SETTLED_FROM = 0.3
BEAM = 4
# Another wording is offered if it is at least this likely, beside the best.
RIVAL_SHARE = 0.2
MOST_ALTERNATIVES = 2
# With fewer than one English word in this many, a query is in another language: "kueh lapis left" is not.
FOREIGN_FROM = 3


class Reader:
    def __init__(self, models: Path) -> None:
        try:
            self._lexicon = msgspec.json.decode((models / "lexicon.json").read_bytes(), type=Lexicon)
            self._tagger = Tagger(models / "tagger", self._lexicon)
            self._writer = Writer(models / "writer")
            self._licence = msgspec.json.decode((models / "writer" / "licence.json").read_bytes(), type=Licence)
        except (OSError, RuntimeError, ValueError) as error:
            raise Invalid(
                f"{models} holds no usable models ({error}); set CLOSEUP_MODELS to a folder that `closeup train` wrote."
            ) from None
        self._speller = Speller(self._lexicon)
        self._english = {*self._lexicon.targets, *self._licence.droppable}

    def read(self, queries: list[str]) -> list[Reading]:
        split_queries = [split(query, self._speller.respell) for query in queries]
        tagged = list(zip(queries, split_queries, self._tag(split_queries), strict=True))
        doubts = {
            at: (query, words, tagging._replace(span=tagging.doubted))
            for at, (query, words, tagging) in enumerate(tagged)
            if tagging.doubted and tagging.live >= LIVE_FROM
        }
        readings = self._interpret([*tagged, *doubts.values()])
        for at, otherwise in zip(doubts, readings[len(tagged) :], strict=True):
            readings[at] = readings[at]._replace(otherwise=otherwise)
        return readings[: len(tagged)]

    def _tag(self, queries: list[list[Word]]) -> list[Tagging]:
        """A name's own words can sway the tagger ("the rising sun"), so a doubtful question is tried with a plain name.

        Only a well-formed question is won back so: doubtful keywords beside a plain name pass for live far too often.
        """
        taggings = self._tagger.tag(queries)
        names = {
            at: span
            for at, (live, _, span, _) in enumerate(taggings)
            if span and UNSURE_FROM <= live < LIVE_FROM and queries[at][0].plain in OPENERS
        }
        renamed = [[*queries[at][:start], *PLAIN_WORDS, *queries[at][end:]] for at, (start, end) in names.items()]
        for (at, (start, end)), again in zip(names.items(), self._tagger.tag(renamed) if names else [], strict=True):
            is_question = again.worded > 0.5 and again.span == (start, start + len(PLAIN_WORDS))
            if is_question and again.live >= LIVE_AT_SECOND_TRY:
                taggings[at] = again._replace(span=(start, end))
        return taggings

    def _interpret(self, tagged: list[tuple[str, list[Word], Tagging]]) -> list[Reading]:
        readings: list[Reading] = []
        unworded: dict[int, Gap] = {}
        for query, words, (live, worded, span, _) in tagged:
            if span and says_here(words[span[0] : span[1]]):
                span = None
            place_text = span and stretch(query, words, span)
            if live < LIVE_FROM:
                readings.append(Reading(False, 1 - live, place_text))
            elif not self._asks_in_english(gap := leave_gap(words, span)):
                readings.append(Reading(False, 1.0, place_text))
            elif worded >= WORDED_FROM and gap.words[0] in OPENERS and self._licence.slang.isdisjoint(gap.words):
                readings.append(Reading(True, live, place_text, not span, self._printed(gap.words, gap)))
            else:
                unworded[len(readings)] = gap
                readings.append(Reading(True, live, place_text, not span))
        for at, (template, *others) in zip(unworded, self._word(list(unworded.values())), strict=True):
            readings[at] = readings[at]._replace(template=template, alternatives=tuple(others))
        return readings

    def _word(self, gaps: list[Gap]) -> list[list[str]]:
        """For each query its template, then any others."""
        firsts = self._writer.write([gap.words for gap in gaps], beam=1)
        settled = [
            drafts[0].chance >= SETTLED_FROM and acceptable(gap.words, drafts[0].words, self._licence)
            for gap, drafts in zip(gaps, firsts, strict=True)
        ]
        seconds = iter(
            self._writer.write([gap.words for gap, done in zip(gaps, settled, strict=True) if not done], BEAM)
        )
        return [
            [self._printed(drafts[0].words, gap)] if done else self._choose(gap, next(seconds))
            for gap, drafts, done in zip(gaps, firsts, settled, strict=True)
        ]

    def _choose(self, gap: Gap, drafts: list[Draft]) -> list[str]:
        sound = [draft for draft in drafts if acceptable(gap.words, draft.words, self._licence)]
        if not sound:
            yes_no = WH_OPENERS.isdisjoint(drafts[0].words[:1])
            return [self._printed(safe_wording(gap, self._licence, yes_no=yes_no), gap)]
        templates = [self._printed(words, gap) for words, chance in sound if chance >= RIVAL_SHARE * sound[0].chance]
        by_meaning: dict[str, str] = {}
        for template in templates:
            by_meaning.setdefault(gist(template), template)
        return list(by_meaning.values())[: 1 + MOST_ALTERNATIVES]

    def _printed(self, question: list[str], gap: Gap) -> str:
        return printed(question, gap, self._lexicon.capitals)

    def _asks_in_english(self, gap: Gap) -> bool:
        """A name may be in any language, and so may a dish; the asking has to be in words that the writer can read."""
        words = [word for word in gap.words if word not in (PLACE, "at")]
        telling = [word in self._english for word in words if len(word) >= SHORTEST and word.isalpha()]
        foreign = len(telling) >= FOREIGN_FROM and FOREIGN_FROM * sum(telling) < len(telling)
        return not foreign and 2 * sum(map(is_latin, words)) > len(words)
