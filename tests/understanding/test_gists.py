import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.understanding import gist

PLACE = "Maxwell Food Centre"


@pytest.mark.parametrize(
    "wordings",
    [
        (
            "Is there a long queue at <POI> right now?",
            "Is the queue long at Maxwell Food Centre?",
            "is the line at maxwell food centre long now",
            "Is Maxwell Food Centre's queue long today?",
            "Long queue at Maxwell?",
            "Are the queues long here at the moment?",
            "Does anyone know if there's a long line?",
        ),
        ("Is the lift working?", "Are the elevators at <POI> working right now?", "Does the lift work?"),
        ("Is <POI> crowded?", "Is it busy here?", "Is this place packed right now?", "Are there a lot of people?"),
        (
            "How long is the queue?",
            "How long is the line at <POI> right now?",
            "What's the wait time?",
            "queue how long",
        ),
        ("Is the laksa queue long?", "Is the queue for laksa at <POI> long?", "Is there a long line for the laksa?"),
        ("Are there any free seats?", "Are seats available at <POI>?", "Is there a seat?", "Any seats left?"),
        ("Is the lift at block 3 broken?", "Is the block 3 elevator out of order?"),
        ("Is it raining at <POI>?", "Is there rain here now?"),
        ("Does <POI> have masks in stock?", "Are masks available?"),
        ("Is the toilet open?", "Are the restrooms still open?"),
        ("Is the fountain on at <POI> right now?", "Is the fountain at <POI> on?"),
        ("How much is petrol?", "What is the petrol price at <POI> right now?", "What is the price of petrol?"),
    ],
)
def test_one_question_in_other_words_has_one_gist(wordings):
    assert len({gist(wording, PLACE) for wording in wordings}) == 1


def test_questions_that_differ_in_meaning_never_share_a_gist():
    questions = """
        Is the car park full?; Is the car park free?; Is the car park empty?; Is the car park not full?;
        Is the pool open?; Is the pool closed?; Isn't the pool open?; Is the pool open tomorrow?;
        Is the pool open today?; Is the pool open on Monday?; Is the pool open on Sunday?;
        Was the pool open?; Will the pool be open?;
        Is the lift working?; Is the lift broken?; Is the escalator working?; Is lift A working?; Is lift B working?;
        Is lift I working?; Is the lift going up?; Is the lift going down?; Is gate 3 open?; Is gate 5 open?;
        Is gate 3 on level 5 open?; Is gate 5 on level 3 open?; Is it 5 degrees?; Is it -5 degrees?; Is it 1.5 m deep?;
        Is it 15 m deep?; Is the queue long?; Is the queue short?; Is there a queue?; Is there no queue?;
        How long is the queue?; Where is the queue?; Is the taxi queue long?; Is the queue long or short?;
        Is the bus from Bedok to Changi late?; Is the bus from Changi to Bedok late?; Is the road north jammed?;
        Is the road south jammed?; Is there chocolate milk?; Is there milk chocolate?; Is the fountain on?;
        Is the fountain off?; Is there a fountain?; Is the doctor in?; Is the doctor out?; Is the water still?;
        Is there water?; Is the hot water cold?; Is the cold water hot?; Is the red line busy?; Is the red queue busy?;
        Is the lift working and the stair closed?; Is the lift closed and the stair working?; Is there free beer?;
        Is there beer?; Is the left lane open?; Is the right lane open?; Is the lane open?; Is the court free?;
        Is the court not free?; Is the court taken?; Is there a court?; Is the bus here?; Is the train here?;
        Is the cat on the roof?; Is the cat under the roof?; 排队长吗？; 开门了吗？;
        Очередь длинная?; क्या भीड़ है?; क्या भाड़ है?;
        Any 🍕?; Any 🍔?; Is it?; Is there?; ???; !!!
    """
    gists = {}
    for question in map(str.strip, questions.split(";")):
        assert gists.setdefault(gist(question), question) == question


def test_a_name_made_of_telling_words_is_left_out_only_once():
    assert gist("Is Long Queue Cafe open?", "Long Queue Cafe") == gist("Is <POI> open?")
    assert gist("Is the queue long at Long Beach?", "Long Beach") == gist("Is the queue long?")
    assert gist("Is the queue long?", "Long Beach") != gist("Is there a queue?", "Long Beach")
    assert gist("Is gate 31 open?", "Gate 3") != gist("Is Gate 3 open?", "Gate 3")


def test_a_start_of_the_name_that_means_something_else_stays():
    assert gist("Is the North gate open?", "North Bridge Road") != gist("Is the gate open?")
    assert gist("Is it busy at Terminal 2?", "Terminal 1") == gist("Is it busy at Terminal 2?")


@given(st.text(max_size=300), st.none() | st.text(max_size=30))
def test_any_text_has_a_gist_that_spacing_does_not_change(question, place):
    assert gist(question, place) == gist(f"{question}  ", place)


def test_an_acronym_is_not_taken_for_filler_unless_it_is_shouted_or_in_the_places_name():
    assert gist("Is the IT desk open?") != gist("Is the desk open?")
    assert gist("Is the AM session full?") != gist("Is the session full?")
    assert gist("IS IT BUSY?") == gist("Is it busy at Funan IT Mall?", "Funan IT Mall") == gist("Is it busy?")
