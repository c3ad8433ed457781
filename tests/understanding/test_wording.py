import pytest

from closeup.understanding.wording import Licence, acceptable, leave_gap, printed, safe_wording
from closeup.understanding.words import split

LICENCE = Licence(
    droppable={"rn": [], "or": [], "not": [], "spoilt": ["broken"]},
    slang={"rn", "spoilt"},
    glue=set("is are the a there at right now".split()),
    brings={"spoilt": ["broken"]},
)


@pytest.mark.parametrize(
    ("query", "question", "verdict"),
    [
        ("@ jazz band rn", "is there a jazz band at @ right now", True),
        ("@ jazz band rn", "is there a band at @ right now", False),
        ("@ band", "is there a loud band at @", False),
        ("@ rain", "is the raining at @", True),
        ("@ lift spoilt", "is the lift broken at @", True),
        ("@ lift spoilt", "is the lift at @", False),
        ("@ lift not working", "is the lift working at @", False),
        ("@ lift working or not", "is the lift working at @", True),
        ("@ lift working", "is the lift working at @ working", False),
        ("@ lift working", "is the lift working at the at @", False),
        ("@ lift working", "is the lift working", False),
        ("@ lift working", "the lift is working at @", False),
        ("@ lift working", "", False),
    ],
)
def test_a_draft_must_keep_what_matters_and_add_nothing(query, question, verdict):
    assert acceptable(query.split(), question.split(), LICENCE) == verdict


@pytest.mark.parametrize(
    ("query", "span", "template"),
    [
        ("zoo lift not working rn", (0, 1), "Can you confirm “lift not working” at <POI> right now?"),
        ("gum how sticky at the zoo", (5, 6), "What can you say about “gum how sticky” at <POI> right now?"),
        ("is the Moai at zoo upright", (4, 5), "Is the Moai at <POI> upright?"),
        ("zoo rn", (0, 1), "What is happening at <POI> right now?"),
    ],
)
def test_the_safe_wording_quotes_the_query(query, span, template):
    gap = leave_gap(split(query), span)
    assert printed(safe_wording(gap, LICENCE, yes_no=True), gap, {}) == template


def test_articles_and_capitals_follow_the_words_that_were_copied():
    words = "is there a atm or an usb port or a elevator near gate b12 at @".split()
    text = printed(words, leave_gap([], None), {"atm": "ATM", "usb": "USB"})
    assert text == "Is there an ATM or a USB port or an elevator near gate B12 at <POI>?"
