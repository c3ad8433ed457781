import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from closeup.archive.reading import Layout, read
from closeup.archive.texts import tidy
from closeup.domain import Invalid, Problem

CLEAN = 'question,answer,date\nIs the café open?,"Yes, until six.",2029-03-25\nWhere is gate 3?,Upstairs.,2029-04-02\n'
WANTED = [("Is the café open?", ["Yes, until six."], "2029-03-25"), ("Where is gate 3?", ["Upstairs."], "2029-04-02")]
OBJECTS = [{"subject": q, "comments": [{"text": a}], "created_at": f"{day}T09:00:00Z"} for q, (a,), day in WANTED]


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    file = tmp_path_factory.mktemp("faq") / "faq.csv"

    def contents(data, **layout):
        file.write_bytes(data.encode() if isinstance(data, str) else data)
        return read(file, Layout(**layout))

    return contents


def gist(found):
    return [(one.title, one.answers, one.at and f"{datetime.fromtimestamp(one.at, UTC):%F}") for one in found.questions]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), id="from Excel"),
        pytest.param(CLEAN.encode("cp1252"), id="Windows' code page"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(gzip.compress(CLEAN.encode()), id="gzipped"),
        pytest.param(CLEAN.replace(",", ";").replace("; ", ", "), id="semicolons"),
        pytest.param(
            "FAQ\nOur questions,,\n\n" + CLEAN.replace("question,answer", " Question ,ANSWER") + ",,\n", id="titled"
        ),
        pytest.param(CLEAN.replace("2029-03-25", "25.3.2029").replace("2029-04-02", "2.4.2029"), id="day first"),
        pytest.param(CLEAN.replace("2029-03-25", "3/25/29").replace("2029-04-02", "4/2/29"), id="month first"),
        pytest.param(CLEAN.replace("2029-03-25", "47202"), id="a spreadsheet's day number"),
        pytest.param(CLEAN.replace("Upstairs.", "<p>Upstairs.</p>"), id="a forum's HTML"),
        pytest.param("\n".join(map(json.dumps, OBJECTS)), id="JSON Lines"),
        pytest.param(json.dumps(OBJECTS, indent=1), id="a JSON array"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(contents, data):
    assert gist(contents(data)) == WANTED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "holds no questions"),
        ("ask,reply\nWhy?,Because.\n", "no column is headed 'question'"),
        ("question,answer\nOpen?,Yes, until six\n", "line 2 has more cells"),
        ('question,answer\nOpen?,"Yes\nShut?,No\n', "unclosed quote"),
        ("question,date\nOpen?,03/04/2029\n", "day or its month first"),
        ("question,date\nOpen?,last week\n", "line 2 has the date 'last week'"),
        ("id,question\n1,Open?\n1,Shut?\n", "line 3 gives the id '1' to a second question"),
        ('{"question": "Open?"}\n{"question": \n', "line 2 cannot be read as JSON"),
        ('{"question": [["Open?"]]}', "nested question"),
        ("question\n" + "why " * 600, "limit of 2,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_is_refused_with_its_cause(contents, data, cause):
    with pytest.raises(Invalid, match=f"faq.csv: .*{cause}"):
        contents(data)


def test_options_settle_what_a_file_does_not_say(contents):
    layout = {"question_column": "Ask", "answer_column": "said", "date_format": "%d/%m/%Y"}
    assert gist(contents("ask,said,date\nOpen?,None,03/04/2029\n", **layout)) == [("Open?", ["None"], "2029-04-03")]


def test_a_row_for_each_answer_makes_one_thread(contents):
    found = contents("id,title,reply\n7,Open?,Yes\n7,,No\n8,Open?,Perhaps\n")
    assert [(one.id, one.answers) for one in found.questions] == [("7", ["Yes", "No"]), ("8", ["Perhaps"])]


def test_a_text_about_tags_keeps_them(contents):
    assert contents("question,answer\nBold?,Write <b>so</b>.\n").questions[0].answers == ["Write <b>so</b>."]


def test_what_is_left_out_is_said(contents):
    found = contents("question,link,votes\nOpen?,javascript:alert(1),3\n,,4\n")
    assert found.questions[0].url is None
    assert [remark.split()[0] for remark in found.remarks] == ["Rows", "Links", "Columns"]


@hypothesis(max_examples=50)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="<\0") | st.sampled_from(',;"\n'))))
def test_any_answer_comes_back_as_it_was_written(contents, answers):
    csv.writer(out := io.StringIO()).writerows([("question", "answer"), ("?", ""), *enumerate(answers)])
    found = contents(out.getvalue(), encoding="utf-8").questions[1:]
    assert ["".join(one.answers) for one in found] == [tidy(answer) for answer in answers]


@hypothesis(max_examples=50)
@given(st.sampled_from([b"", b"question,date\n", b'{"question":']), st.binary(max_size=40))
def test_any_bytes_are_read_or_refused_in_words(contents, start, rest):
    try:
        outcome = contents(start + rest).questions[0].title
    except Problem as problem:
        outcome = str(problem)
    assert outcome
