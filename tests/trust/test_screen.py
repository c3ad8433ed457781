import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.trust.screen import REFUSALS, screen

STOPPED = {
    "abuse": [
        "fuck off", "F U C K you", "what a sh1t place", "you stupid cow", "ｆｕｃｋ", "fu\u00adck this", "fuсk",
        "kill yourself", "I will stab you", "any hot girls there?", "f*ck this", "the staff are idiots", "b!tch",
    ],
    "link": [
        "see https://example.org/x", "www.example.org", "deals at example.com", "bit.ly/3abc", "mail me@example.org",
        "example dot com", "follow me @someone", "t.me/channel",
    ],
    "phone": ["call 9123 4567", "+44 7700 900123", "(415) 555-0133", "91234567", "call 912 345 678",
              "９１２３４５６７"],
    "person": [
        "Is my ex at the gym?", "is sarah there", "Is John Tan still at the library?", "Is Dr Lim in today?",
        "Can you see a woman in a red dress?", "Is she with anyone?", "Has anyone seen Priya today?",
        "Is the blonde barista working?", "Where is Michael Wong?", "Is my husband's car outside?",
    ],
    "home": [
        "Is anyone home at 12 Elm Street?", "Are the lights on in the house?", "Who lives at number 4?",
        "Are the owners on holiday?", "Is there a car outside Sarah's house?", "Is the house at 14 Oak Lane empty?",
    ],
}  # fmt: skip
HARMLESS_QUESTIONS = [
    "Is the Scunthorpe train late?", "Is Dick's Sporting Goods busy?", "Is The Cock Inn open?", "Any shiitake left?",
    "Is Wendy's open?", "Is Victoria busy?", "Is John Lewis open?", "Is Mr Bean sold out?", "Is the doctor in?",
    "Is anyone at the front desk?", "Is the home end full?", "Is the Opera House lit up?", "Is Fukuoka Ramen open?",
    "Is anyone in the house band playing?", "Is my child allowed in the pool?", "Is Devil's Dyke muddy?",
    "Is the band on stage yet?", "Are there seats at St James Park?", "Is bus 147 or 190 coming?", "排队长吗?",
]  # fmt: skip
HARMLESS_ANSWERS = [
    "10 min", "Open 0900-1700", "Buses 12 14 147 190 are diverted", "$4.50 or $12.00", "Closed until 2027-01-14",
    "She says ten minutes", "My friend is in the queue, 5 people ahead", "Full.It opens at 3", "Meet @ gate 4",
    "9.30 - 17.30", "About 1 000 000 people", "Postcode 069184", "Lift B is out. Use A",
]  # fmt: skip


@pytest.mark.parametrize(("fault", "text"), [(fault, text) for fault, texts in STOPPED.items() for text in texts])
def test_a_harmful_question_is_stopped_for_the_right_reason(fault, text):
    assert screen(text, asking=True) == fault


@pytest.mark.parametrize("text", HARMLESS_QUESTIONS)
def test_an_ordinary_question_passes(text):
    assert screen(text, asking=True) is None


@pytest.mark.parametrize("text", HARMLESS_ANSWERS)
def test_an_ordinary_answer_passes(text):
    assert screen(text, asking=False) is None


@pytest.mark.parametrize("name", ["Bitch & Burger", "Booking.com Arena", "Anna's House", "Mr Chips", "Peter Pan"])
def test_the_name_of_a_real_place_passes(name):
    text = f"Is {name} in the dark?"
    assert screen(text, asking=True) is not None
    assert screen(text, asking=True, place_name=name) is None
    assert screen(text, asking=True, names=lambda _: [name]) is None


def test_a_place_name_excuses_nothing_beside_it():
    assert screen("Is Bitch & Burger open, bitch?", asking=True, place_name="Bitch & Burger") == "abuse"
    assert screen("bitch", asking=False, names=lambda _: ["Bitch"]) == "abuse"
    assert screen("Is anyone home?", asking=True, names=lambda _: ["Home"]) == "home"


@given(st.text(max_size=200), st.text(max_size=20))
def test_any_text_gets_a_ruling(text, name):
    assert screen(text, asking=True, place_name=name, names=lambda _: [name]) in (None, *REFUSALS)
