"""The shipped models, from a typed query to its reading."""

import asyncio
import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import Invalid, Unavailable
from closeup.settings import SHIPPED_MODELS
from closeup.training.patterns import EXAMPLES
from closeup.understanding import POI, Understanding, answer_form, fill
from closeup.understanding.evaluation import read_cases, read_lines, scores
from closeup.understanding.lexicon import Lexicon, Speller
from closeup.understanding.service import FOLDER, MOST_WAITING
from closeup.understanding.tagger import Tagger
from closeup.understanding.wording import leave_gap
from closeup.understanding.words import split
from closeup.understanding.writer import Writer


@pytest.fixture(scope="module")
def lexicon(models):
    return msgspec.json.decode((models / "lexicon.json").read_bytes(), type=Lexicon)


@pytest.mark.parametrize(
    ("query", "place", "asks", "kind"),
    [
        ("maxwell food centre queue now", "maxwell food centre", "queue", "yes_no"),
        ("how long queue Starbucks Tampines", "Starbucks Tampines", "queue", "choice"),
        ("the soup spoon got seats anot", "the soup spoon", "seats", "yes_no"),
        ("zorbington library esclator wokring", "zorbington library", "escalator working", "yes_no"),
        ("which match is on at the red lion", "red lion", "match", "open"),
        ("jazz tonight at blu jaz", "blu jaz", "jazz", "yes_no"),
        ("海底捞 queue now", "海底捞", "queue", "yes_no"),
        ("bedok mall gate a open now", "bedok mall", "gate A", "yes_no"),
        ("any kueh lapis left at tekka market", "tekka market", "kueh lapis", "yes_no"),
    ],
)
def test_a_live_query_becomes_a_question_about_its_place(reader, query, place, asks, kind):
    [reading] = reader.read([query])
    assert reading.place_text.removeprefix("the ") == place.removeprefix("the ")
    assert asks in reading.template
    assert answer_form(reading.template).kind == kind


def test_a_well_formed_question_is_kept_as_typed(reader):
    question = "Are the rowing boats at Hyde Park still being hired out?"
    [reading] = reader.read([question])
    assert fill(reading.template, reading.place_text) == question


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("is it crowded here", "Is it crowded here?"),
        ("is this place open now", "Is this place open now?"),
        ("is the lift working right now", "Is the lift working here right now?"),
        ("is it raining near me", "Is it raining near here?"),
    ],
)
def test_a_query_that_names_no_place_is_about_here(reader, query, text):
    [reading] = reader.read([query])
    assert (reading.here, reading.place_text, fill(reading.template, None)) == (True, None, text)


@pytest.mark.parametrize("state", ["wifi down", "power out", "game over", "scaffolding up"])
def test_a_state_before_here_stays_in_the_question(reader, state):
    [reading] = reader.read([f"is the {state} here"])
    assert fill(reading.template, None) == f"Is the {state} here?"


def test_a_plain_question_is_live_whatever_its_place_is_called(reader):
    names = ["lau pa sat", "best buy", "blu jaz"]
    readings = reader.read([form.format(name) for form in ("how crowded is {}", "is {} open") for name in names])
    assert [(reading.live, reading.place_text) for reading in readings] == [(True, name) for name in names] * 2


def test_near_misses_and_other_languages_get_no_question(reader):
    queries = [
        *("maxwell food centre history", "louvre tickets", "laksa recipe", "message queue tutorial", "pizza near me"),
        *("is facebook down", "what day is the met closed"),
        *("hay mucha gente en el prado ahora", "есть ли очередь в эрмитаж сейчас", "牛车水现在人多吗", "", "?"),
    ]
    assert [query for query, reading in zip(queries, reader.read(queries), strict=True) if reading.live] == []


def test_an_ambiguous_query_gets_other_wordings(reader):
    readings = reader.read([f"{subject} vivocity now" for subject in ("parking", "queue", "wifi", "taxi", "crowd")])
    assert any(reading.alternatives for reading in readings)
    assert all(len({r.template, *r.alternatives}) == 1 + len(r.alternatives) <= 3 for r in readings)


def test_four_in_five_unseen_queries_are_wholly_right(reader):
    cases = read_cases(EXAMPLES / "validation.jsonl")
    figures = scores(cases, reader.read([case.query for case in cases]))
    assert figures["live F1"] >= 95
    assert figures["place"] >= 90
    assert figures["all right"] >= 80


PIECES = "is queue now at here not <POI> <b> @ ? - a Ⓐ + ￨ jewel 长 é \x00 🙂 $5 1,5 ＠ ﷺ".split(" ")


@given(st.text(max_size=300) | st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join))
def test_any_text_is_read_safely(reader, text):
    for query, reading in zip(queries := [text, f"is jewel crowded now {text}"], reader.read(queries), strict=True):
        assert (reading.place_text or "") in query
        assert reading.live == (reading.template is not None)
        for template in [reading.template, *reading.alternatives] if reading.live else []:
            assert re.fullmatch(rf"[A-Z][^<>\x00]*{POI}[^<>\x00]*\?", template)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("qeue", "queue"), ("parkng", "parking"), ("crowed", "crowded"), ("avaliable", "available"), ("opne", "open")],
)
def test_a_slip_is_mended(lexicon, typed, meant):
    assert Speller(lexicon).respell(typed) == meant


def test_a_rare_word_is_not_taken_for_a_slip(lexicon):
    words = ["otah", "otters", "ketupat", "kotor", "b12", "café"]
    assert list(map(Speller(lexicon).respell, words)) == words


def test_the_exported_models_agree_with_pytorch(models, lexicon):
    saved = list(read_lines(models / "pytorch-outputs.jsonl", dict))
    respell = Speller(lexicon).respell
    queries = [split(row["query"], respell) for row in saved]
    taggings = Tagger(models / "tagger", lexicon).tag(queries)
    drafts = Writer(models / "writer").write(
        [leave_gap(q, row["span"]).words for q, row in zip(queries, saved, strict=True)], 1
    )
    live = [
        (row, tagging, draft)
        for row, tagging, [draft] in zip(saved, taggings, drafts, strict=True)
        if row["live"] > 0.5
    ]
    assert len(live) >= 300
    assert max(abs(row["live"] - tagging.live) for row, tagging in zip(saved, taggings, strict=True)) < 0.15
    # Rounding to int8 tips a few near ties; a fault in exporting spoils nearly all.
    assert sum(row["span"] == (tagging.span and list(tagging.span)) for row, tagging, _ in live) >= 0.98 * len(live)
    assert sum(row["draft"] == " ".join(draft.words) for row, _, draft in live) >= 0.96 * len(live)


async def test_a_crowd_of_searches_is_answered_in_order_and_the_excess_refused():
    understanding = Understanding(SHIPPED_MODELS)
    queries = [f"is gate {number} open at changi airport" if number < 80 else "" for number in range(MOST_WAITING + 1)]
    searches = [asyncio.create_task(understanding.read(query)) for query in queries]
    await asyncio.sleep(0)
    searches[0].cancel()
    _, *readings, last = await asyncio.gather(*searches, return_exceptions=True)
    understanding.close()
    assert all(f"gate {number} " in reading.template for number, reading in enumerate(readings[:79], 1))
    assert isinstance(last, Unavailable)


def test_a_folder_of_broken_models_is_named(tmp_path):
    (tmp_path / FOLDER).mkdir()
    with pytest.raises(Invalid, match="CLOSEUP_MODELS"):
        Understanding(tmp_path)
