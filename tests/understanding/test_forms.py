import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import DAY
from closeup.understanding import answer_form, fill


@pytest.mark.parametrize(
    ("question", "first_choice"),
    [
        ("Is there a long queue at <POI> right now?", "Yes"),
        ("lift working?", "Yes"),
        ("Is it clear which gate is open?", "Yes"),
        ("Is there tea or coffee?", "Yes"),
        ("Is there any hot or cold water?", "Yes"),
        ("At the north gate is there a guard?", "Yes"),
        ("How busy is gate number 3?", "Empty"),
        ("How long is the queue at the fare gates?", "No queue"),
        ("What is the queue number?", None),
        ("Is the pool open or closed?", "Open"),
        ("How long is the queue at <POI>?", "No queue"),
        ("Does anyone know how long the line is?", "No queue"),
        ("queue how long", "No queue"),
        ("What's the wait time?", "No wait"),
        ("How long is the delay on the red line?", "On time"),
        ("How crowded is it?", "Empty"),
        ("How is the traffic?", "Clear"),
        ("How many seats are free?", "None"),
        ("How big are the waves?", "Flat"),
        ("How muddy is the trail?", "Not at all"),
        ("Which match is on?", None),
        ("How much is diesel today?", None),
        ("What is the score?", None),
        ("Describe the queue", None),
        ("排队要多久？", None),
    ],
)
def test_a_question_gets_the_choices_that_answer_it(question, first_choice):
    assert next(iter(answer_form(question).choices), None) == first_choice


def test_the_name_of_the_place_sways_nothing():
    for name in ("What The Fish", "Bus Stop Cafe", "Open or Closed", "Price Line"):
        for template in ("Is <POI> clean?", "<POI> any good?", "How hot is it at <POI>?"):
            assert answer_form(fill(template, name), name) == answer_form(template)


def test_answers_about_quick_subjects_go_stale_sooner():
    questions = ("Has the bus come?", "Is the queue long?", "Is the lift working?", "What is the price of diesel?")
    forms = [answer_form(question) for question in questions]
    assert [form.fresh_s for form in forms] == sorted({form.fresh_s for form in forms})
    assert [form.ttl_minutes for form in forms] == sorted({form.ttl_minutes for form in forms})


@given(
    st.text(max_size=300) | st.lists(st.sampled_from("how what is long or open shut many queue".split())).map(" ".join)
)
def test_any_text_gets_a_form_that_can_be_asked(question):
    form = answer_form(question)
    assert len(set(form.choices)) in {"yes_no": {2}, "choice": {2, 3, 4, 5}, "open": {0}}[form.kind]
    assert 0 < form.fresh_s <= 60 * form.ttl_minutes <= DAY


@pytest.mark.parametrize(
    ("template", "name", "text"),
    [
        ("Is the lift working at <POI> right now?", None, "Is the lift working here right now?"),
        ("Is it raining in <POI>?", None, "Is it raining here?"),
        ("Is there a taxi near <POI>?", None, "Is there a taxi near here?"),
        ("Does <POI> have eggs?", None, "Does this place have eggs?"),
        ("Is the <POI> pool open?", None, "Is the local pool open?"),
        ("Is the <POI> open?", None, "Is this place open?"),
        ("Is it busy at the <POI>?", "The Crown", "Is it busy at The Crown?"),
        ("Is <POI> open?", r"A\1 <POI>", r"Is A\1 <POI> open?"),
    ],
)
def test_a_template_is_worded_for_its_place_or_for_here(template, name, text):
    assert fill(template, name) == text
