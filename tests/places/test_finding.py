import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import Point
from closeup.geo import distance_m, moved
from closeup.places import candidates, layer
from closeup.places.blocks import blocks_around, blocks_holding
from closeup.places.candidates import LOCAL_LEVEL
from closeup.places.words import terms, words

HERE = Point(52.2, 0.12)


def at(metres, bearing=0.0):
    return moved(*HERE, metres, bearing)


def names(places):
    return [place.name for place in places]


TOWN = [
    "Pellam's Oyster Bar", "Pellam Cycle Works", "Fig & Thistle", "Thistle Lane Dental", "St Brannoc St Bakery",
    "Saint Brannoc Hall", "Café Désirée", "Desiree Parking", "Moonwharf", "Moon Garden Tea", "Tiko Wash",
    "Tiko Lantern", "Seventh Quay Grill", "17th Quay Grill", "Harlen College of Marine Science", "Harlen Marine Depot",
    "Orrey Botanic Gardens", "Orrey Garden Centre", "Lisk Ferry Terminal", "Lisk Bus Terminal", "Vintage",
    "Quarrendon Observatory", "Quarrendon Corner Shop", "市立白鷺美術館", "白鷺駅", "カフェ・ミドリ", "Кафе Берёзка",
    "Twenty One Steps", "Straße der Gärten", "K.L.M. Tailors", "Fire Station 12", "Fire Station 13", "L'Escargot Bleu",
]  # fmt: skip
TYPED = {
    "pellams oyster bar": "Pellam's Oyster Bar",
    "Pellam’s oyster": "Pellam's Oyster Bar",
    "pelam oystr bar": "Pellam's Oyster Bar",
    "fig and thistle": "Fig & Thistle",
    "fig n thistle": "Fig & Thistle",
    "fug & thistle": "Fig & Thistle",
    "saint brannoc street bakery": "St Brannoc St Bakery",
    "cafe desiree": "Café Désirée",
    "moon wharf": "Moonwharf",
    "moo nwharf": "Moonwharf",
    "tikowash": "Tiko Wash",
    "7th quay grill": "Seventh Quay Grill",
    "hcms": "Harlen College of Marine Science",
    "orrey botanic garden": "Orrey Botanic Gardens",
    "orrey garden center": "Orrey Garden Centre",
    "ferry terminal lisk": "Lisk Ferry Terminal",
    "vintage bookstore": "Vintage",
    "quarrendon obs": "Quarrendon Observatory",
    "quarrendon o": "Quarrendon Observatory",
    "qaurrendon observatroy": "Quarrendon Observatory",
    "白鷺美術館": "市立白鷺美術館",
    "みどり": "カフェ・ミドリ",
    "ｶﾌｪ ﾐﾄﾞﾘ": "カフェ・ミドリ",
    "кафе березка": "Кафе Берёзка",
    "kafe berezka": "Кафе Берёзка",
    "21 steps": "Twenty One Steps",
    "strasse der gaerten": "Straße der Gärten",
    "klm tailors": "K.L.M. Tailors",
    "fire station 13": "Fire Station 13",
    "escargot bleu": "L'Escargot Bleu",
    "lescargot": "L'Escargot Bleu",
}


@pytest.fixture
async def town(indexed):
    return await indexed([(name, *at(100 * number)) for number, name in enumerate(TOWN)])


@pytest.mark.parametrize("near", [None, HERE])
async def test_a_name_is_found_however_it_is_typed(town, near):
    assert {typed: names(town.find(typed, near, 1)) for typed in TYPED} == {t: [name] for t, name in TYPED.items()}


async def test_nonsense_finds_nothing(town):
    for query in ("", "   ", "?!", "xqzvw", "asdf ghjkl", "zzyzx bar", "how do volcanoes work", "🍜"):
        assert town.find(query, HERE) == [], query


async def test_any_text_is_only_a_query(town):
    @given(st.text(st.characters(), max_size=60) | st.lists(st.sampled_from(" ".join(TOWN).split())).map(" ".join))
    def find(query):
        found = town.find(query, HERE, 3)
        assert len(found) == len({place.id for place in found}) <= 3

    find()


@given(st.text(max_size=40))
def test_words_are_never_empty_and_hold_no_spaces(text):
    assert all(word and word.split() == [word] for word in words(text) + terms(text))


@pytest.mark.parametrize("centre", [HERE, Point(-16.8, 179.99), Point(78.2, 15.6)])
async def test_the_nearest_branch_of_a_large_chain_is_first(indexed, centre):
    chance = random.Random(1)

    def somewhere(within_m):
        return moved(*centre, chance.uniform(0, within_m), chance.uniform(0, 6.28))

    places = await indexed([("Brisk Bagels", *somewhere(30_000), "cafe") for _ in range(400)])
    branches = places.nearby(centre, 50_000, 400)
    for query in ("brisk bagels", "brisk bagles", "brisk", "brisk bagels shop", "coffee"):
        for near in (Point(*somewhere(60_000)) for _ in range(15)):
            nearest = min(branches, key=lambda place: distance_m(place.lat, place.lon, *near))
            assert places.find(query, near, 3)[0].id == nearest.id, query


async def test_a_nearby_branch_beats_a_far_one_that_is_spelt_as_typed(indexed):
    places = await indexed([("Ombra Coffee", *at(6000)), ("Ombra Coffee", *at(9000)), ("Ombra", *at(200))])
    assert places.find("ombra coffee", HERE)[0].name == "Ombra"


async def test_a_landmark_across_town_beats_a_shop_next_door_that_borrows_its_name(indexed):
    rows = [("Tarn Airport", *at(20_000), "airport"), ("Tarn Airport Taxis", *at(100)), ("Airport Cafe", *at(50))]
    assert (await indexed(rows)).find("tarn airport", HERE)[0].name == "Tarn Airport"


async def test_a_place_of_another_name_does_not_win_by_being_near(indexed):
    rows = [("Miller Primary School", *at(8000)), ("Banks Primary School", *at(300))]
    rows += [("Depot 131", *at(8000, 1)), ("Depot 224", *at(300, 1))]
    places = await indexed(rows)
    assert places.find("miller primary school", HERE)[0].name == "Miller Primary School"
    assert places.find("depot 131", HERE)[0].name == "Depot 131"


async def test_prominence_settles_between_equals(indexed):
    places = await indexed([("Eldon", *at(0), "bus stop"), ("Eldon", *at(3000), "museum"), ("Eldon", *at(6000), "bar")])
    assert [place.category for place in places.find("eldon")] == ["museum", "bar", "bus stop"]
    assert places.prominent(1)[0].category == "museum"


async def test_a_kind_finds_the_nearest_such_places_whatever_they_are_called(indexed):
    rows = [("Pharmacy Plus", *at(2500), "pharmacy"), ("Hale's", *at(200), "amenity=pharmacy"), ("Oak", *at(9), "bar")]
    places = await indexed(rows)
    for query in ("pharmacy", "pharmacies", "chemist", "pharmcy"):
        assert names(places.find(query, HERE)) == ["Hale's", "Pharmacy Plus"], query


async def test_a_brand_and_a_district_find_the_branch_there(indexed):
    rows = [("Nimbo", *at(0), "cafe", "1 Hill Rd, Ashby"), ("Nimbo", *at(4000), "cafe", "2 Low Rd, Carrow")]
    places = await indexed([*rows, ("Nimbo", *at(8000), "cafe"), ("Dunmore Plaza", *at(8100), "mall")])
    assert places.find("nimbo carrow", HERE)[0].address == "2 Low Rd, Carrow"
    assert places.find("nimbo dunmore plaza")[0].address == "near Dunmore Plaza"
    assert places.find("cafe near dunmore plaza")[0].address == "near Dunmore Plaza"
    assert places.find("dunmore plaza")[0].name == "Dunmore Plaza"


async def test_other_names_are_searchable(indexed):
    places = await indexed(
        [{"name": "Päärautatieasema", "lat": 60, "lon": 25, "other_names": "Central Station; 中央駅"}]
    )
    assert names(places.find("central station") + places.find("中央駅")) == ["Päärautatieasema"] * 2


async def test_two_sources_records_of_one_place_show_once_under_either_id(indexed):
    alone = (await indexed([("THE WREN CAFE", *at(0))])).find("wren")[0]
    places = await indexed([("THE WREN CAFE", *at(0))], [("Wren Café", *at(30), "cafe", "4 Mill St")])
    (merged,) = places.find("wren")
    assert (merged.id, merged.name, merged.address, places.count) == (alone.id, "Wren Café", "4 Mill St", 1)


async def test_a_double_under_a_longer_name_shows_once(indexed):
    places = await indexed([("Ruan Siam", *at(0))], [("Ruan Siam Restaurant", *at(20))])
    assert names(places.find("ruan siam")) == ["Ruan Siam"]


async def test_a_name_with_a_remark_joins_the_plain_one_only_at_the_same_spot(indexed):
    places = await indexed(
        [("Maxton Hall", *at(0))], [("Maxton Hall (Old Market)", *at(9)), ("Maxton Hall (B)", *at(70))]
    )
    assert names(places.find("maxton hall")) == ["Maxton Hall", "Maxton Hall (B)"]
    assert (names(places.find("old market")), places.count) == (["Maxton Hall"], 2)


async def test_the_blocks_of_an_estate_are_one_place_that_covers_them(indexed):
    (estate,) = (await indexed([("Larkmead", *at(150, turn), "building") for turn in range(6)])).find("larkmead")
    assert distance_m(estate.lat, estate.lon, *HERE) < 20 < 140 < estate.extent_m


async def test_namesakes_on_other_floors_or_down_the_corridor_stay_apart(indexed):
    floors = [{"name": "Print Room", "lat": 1, "lon": 1, "floor": floor} for floor in "12"]
    places = await indexed([*floors, ("Lift", *at(0)), ("Lift", *at(30))], [{**floors[0], "floor": "3"}])
    assert sorted(place.floor for place in places.find("print room")) == ["1", "2", "3"]
    assert len(places.find("lift")) == 2


async def test_a_stop_is_not_the_place_that_it_is_named_after(indexed):
    places = await indexed([("Corn Exchange", *at(0), "bus stop")], [("Corn Exchange", *at(20))])
    assert [place.category for place in places.find("corn exchange", HERE)] == ["", "bus stop"]


async def test_a_point_gets_the_size_of_its_kind(indexed):
    places = await indexed([("Tarn", 1, 1, "aeroway=aerodrome"), ("Snax", 2, 2, "kiosk"), ("Gleb", 3, 3, "car_park")])
    tarn, snax, gleb = (places.find(name)[0].extent_m for name in ("tarn", "snax", "gleb"))
    assert snax < gleb < 100 < 1000 < tarn


async def test_doubles_take_the_spelling_of_most_records_and_then_of_the_town(indexed):
    town = [("Arts Centre", *at(900)), ("Tool Centre", *at(1800))]
    places = await indexed(
        [("Maxton Food Center", *at(0)), ("Harbor Lights", *at(500)), ("Harbour Inn", *at(700)), *town],
        [("Maxton Food Centre (Old Market)", *at(9)), ("Harbour Lights", *at(505))],
        [("Harbor Lights", *at(510))],
    )
    for typed, name in (("maxton food center", "Maxton Food Centre"), ("harbour lights", "Harbor Lights")):
        found = places.find(typed)[0]
        assert found.name == places.get(found.id).name == name


async def test_of_two_doubles_the_one_called_as_typed_is_shown(indexed):
    places = await indexed([("Sri Velan Temple: a Shrine in Old Carrow", *at(0))], [("Sri Velan", *at(20))])
    assert names(places.find("sri velan temple", HERE, 1)) == names(places.find("sri velan temple")) == ["Sri Velan"]


async def test_a_name_is_found_among_words_that_no_place_has(indexed):
    places = await indexed([("St Orrin's Quayside Academy", *at(900)), ("Canteen 14", *at(500)), ("Canteen", *at(9))])
    assert names(places.find("st orrins quayside reunion class 2013 4e2", HERE)) == ["St Orrin's Quayside Academy"]
    assert places.find("canteen 14 fish soup", HERE)[0].name == "Canteen 14"


async def test_a_name_that_is_a_common_word_is_found_among_nearer_bearers_of_the_word(indexed):
    longer = [(f"{number} Gate", *at(number, number)) for number in range(100, 160)]
    elsewhere = [("Gate", *at(5000 + 200 * turn, turn)) for turn in range(60)]
    (found,) = (await indexed([*longer, *elsewhere, ("Gate", *at(800, 4))])).find("gate", HERE, 1)
    assert (found.name, round(found.distance)) == ("Gate", 800)


async def test_the_very_name_wins_from_across_town_unless_a_near_one_only_drops_the_kind(indexed):
    rows = [("Korra Noodles", *at(9000)), ("Korra Laundry", *at(300))]
    rows += [("Pim's Seafood Restaurant", *at(4000)), ("Pim's Seafood", *at(900))]
    places = await indexed(rows)
    assert places.find("korra noodles", HERE)[0].name == "Korra Noodles"
    assert places.find("pims seafood restaurant", HERE)[0].name == "Pim's Seafood"


async def test_the_very_name_is_not_beaten_by_a_lookalike_next_door(indexed):
    rows = [("Hock Tong Temple", *at(6000)), ("Hock Seng Temple", *at(200))]
    rows += [("Night Clinic (Carrow)", *at(6000, 1)), ("Night Clinic (Ashby)", *at(200, 1))]
    places = await indexed(rows)
    for name in ("Hock Tong Temple", "Night Clinic (Carrow)"):
        assert places.find(name, HERE)[0].name == name


async def test_an_unfinished_name_is_found_across_town(indexed):
    places = await indexed([("Tamsin Medical Centre", *at(11_000)), ("Holt Med Centre", *at(1800))])
    assert places.find("tamsin med", HERE)[0].name == "Tamsin Medical Centre"


@given(st.floats(-69, 69), st.floats(-180, 179.99), st.floats(0, 1200), st.floats(0, 6.28))
def test_the_local_blocks_reach_a_walk_in_every_direction_at_any_latitude(lat, lon, metres, bearing):
    holding = blocks_holding(*moved(lat, lon, metres, bearing)).split()
    assert not set(blocks_around(lat, lon, LOCAL_LEVEL)).isdisjoint(holding)


async def test_a_far_branch_with_a_name_of_its_own_does_not_beat_the_nearest(indexed):
    rows = [("Ombra", *at(5000)), ("Ombra", *at(9000)), ("Ombra (Docks)", *at(15_000)), ("Ombra Reserve", *at(20_000))]
    assert round((await indexed(rows)).find("ombra", HERE)[0].distance) == 5000


async def test_a_place_named_only_with_signs_is_found_by_its_kind_beside_a_chain(indexed):
    rows = [("Canteen", *at(400), "canteen"), ("Canteen", *at(900), "canteen"), ("☕", *at(20), "canteen")]
    assert sorted(names((await indexed(rows)).find("canteen", HERE))) == ["Canteen", "Canteen", "☕"]


async def test_the_nearest_branch_is_not_lost_among_a_distant_citys(indexed, monkeypatch):
    monkeypatch.setattr(layer, "MOST_FETCHED", 150)
    city = [("Nimbo", *at(60_000 + 30 * number, 3.9)) for number in range(300)]
    found = (await indexed([*city, ("Nimbo", *at(2500, 0.8))])).find("nimbo", HERE)
    assert round(found[0].distance) == 2500


@pytest.mark.parametrize("metres", [700, 900_000])
async def test_words_too_common_to_follow_round_the_world_still_find_a_place_near_or_far(indexed, monkeypatch, metres):
    monkeypatch.setattr(candidates, "ONE_REGION", 0)
    monkeypatch.setattr(candidates, "MOST_READ", 1)
    others = [(f"{word} {number}", *at(200 * number, number)) for number in range(40) for word in ("Royal", "Oaks")]
    places = await indexed([*others, ("Royal Oak Tavern", *at(metres))])
    for typed in ("royal oak tavern", "royal oak", "ryoal oak tav"):
        assert places.find(typed, HERE)[0].name == "Royal Oak Tavern"


@pytest.mark.parametrize("near", [HERE, None])
async def test_removed_branches_leave_their_turn_to_the_next(indexed, near):
    places = await indexed([("Nimbo", *at(300 * number), "cafe") for number in range(1, 61)])
    for gone in places.nearby(HERE, 50_000, 55):
        await places.remove(gone.id)
    left = {place.id for place in places.nearby(HERE, 50_000, 60)}
    for query in ("nimbo", "cafe"):
        assert {place.id for place in places.find(query, near, 5)} == left
