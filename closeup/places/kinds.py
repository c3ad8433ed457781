"""What a category implies: the words people use for it, how large such a place is, and how well known.

Sources word their categories freely (`amenity=fuel`, `gas_station`, `Retail > Gas Station`), so a category is
matched by the phrases in it. Sizes are typical radii, read off maps; prominence runs from 0 to 1.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from closeup.places.words import terms


class Kind(NamedTuple):
    family: str  # places of different families are never mistaken for each other; empty where the kind says too little
    extent_m: float
    prominence: float
    phrases: tuple[str, ...]
    mark: str  # the index term of all such places


def _kind(family: str, extent_m: float, prominence: float, phrases: str) -> Kind:
    analysed = tuple(" ".join(terms(phrase)) for phrase in phrases.split(","))
    return Kind(family, extent_m, prominence, analysed, "=" + analysed[0].replace(" ", "_"))


UNKNOWN = Kind("", 30, 0.3, (), "")
BUILDING = _kind("", 40, 0.2, "building, block, apartment, condominium, residential")
KINDS = (
    _kind("airport", 1500, 0.95, "airport, aerodrome, airfield"),
    _kind("stop", 15, 0.05, "bus stop, tram stop, platform, stop position"),
    _kind("station", 100, 0.75, "station, train station, railway station, metro, subway, mrt, metro station"),
    _kind("station", 80, 0.6, "bus station, bus interchange, bus terminal"),
    _kind("station", 100, 0.6, "ferry terminal, ferry, pier"),
    _kind("parking", 50, 0.05, "parking, car park, carpark, parking lot"),
    _kind("car", 30, 0.3, "fuel, petrol station, gas station, petrol, filling station"),
    _kind("car", 15, 0.15, "charging station, ev charger, ev charging"),
    _kind("safety", 40, 0.4, "fire station"),
    _kind("safety", 40, 0.4, "police, police station"),
    _kind("learning", 500, 0.8, "university, campus"),
    _kind("learning", 100, 0.4, "school, college"),
    _kind("learning", 25, 0.2, "kindergarten, preschool, childcare, nursery, day care"),
    _kind("health", 150, 0.8, "hospital, emergency room"),
    _kind("health", 20, 0.25, "clinic, doctor, gp, polyclinic"),
    _kind("health", 15, 0.25, "dentist, dental clinic"),
    _kind("health", 15, 0.25, "veterinary, vet, veterinarian"),
    _kind("health", 15, 0.3, "pharmacy, chemist, drugstore"),
    _kind("shop", 100, 0.8, "mall, shopping centre, shopping mall"),
    _kind("shop", 50, 0.5, "department store"),
    _kind("shop", 35, 0.35, "supermarket, grocery, grocery store, hypermarket"),
    _kind("shop", 15, 0.25, "convenience, convenience store, minimart, corner shop"),
    _kind("shop", 10, 0.15, "kiosk, stall"),
    _kind("food", 50, 0.7, "food court, hawker centre, food centre, hawker"),
    _kind("", 60, 0.65, "market, marketplace"),
    _kind("food", 20, 0.35, "restaurant, eatery, bistro, diner"),
    _kind("food", 25, 0.3, "canteen, cafeteria, dining hall"),
    _kind("food", 15, 0.3, "fast food, takeaway"),
    _kind("food", 15, 0.3, "cafe, coffee, coffee shop"),
    _kind("food", 15, 0.3, "bakery"),
    _kind("food", 20, 0.3, "bar, pub"),
    _kind("shop", 15, 0.3, "book, bookstore, bookshop, book store"),
    _kind("shop", 15, 0.25, "hairdresser, barber, hair salon"),
    _kind("shop", 15, 0.25, "laundry, laundromat, launderette"),
    _kind("shop", 15, 0.25, "shop, store"),
    _kind("bank", 20, 0.3, "bank"),
    _kind("atm", 10, 0.1, "atm, cash machine, cashpoint"),
    _kind("toilet", 10, 0.1, "toilet, restroom, washroom, wc"),
    _kind("civic", 20, 0.4, "post office"),
    _kind("learning", 40, 0.6, "library"),
    _kind("lodging", 50, 0.5, "hotel, hostel, motel, guest house"),
    _kind("culture", 60, 0.8, "museum"),
    _kind("culture", 40, 0.6, "cinema, movie theatre"),
    _kind("culture", 50, 0.65, "theatre, concert hall"),
    _kind("", 100, 0.85, "attraction, landmark"),
    _kind("", 400, 0.9, "zoo"),
    _kind("", 400, 0.9, "theme park, amusement park, water park"),
    _kind("sport", 150, 0.8, "stadium, arena"),
    _kind("sport", 25, 0.3, "gym, fitness centre, fitness"),
    _kind("sport", 50, 0.45, "swimming pool, pool, swimming complex"),
    _kind("sport", 80, 0.5, "sports centre, leisure centre, sports hall"),
    _kind("civic", 40, 0.5, "community centre, community club"),
    _kind("worship", 40, 0.5, "place of worship"),
    _kind("worship", 40, 0.5, "church, cathedral, chapel"),
    _kind("worship", 40, 0.5, "mosque, masjid"),
    _kind("worship", 40, 0.5, "temple"),
    _kind("worship", 40, 0.5, "synagogue"),
    _kind("shop", 25, 0.2, "garden centre"),
    _kind("outdoors", 150, 0.55, "park, garden"),
    _kind("outdoors", 600, 0.6, "nature reserve, national park"),
    _kind("outdoors", 400, 0.45, "golf course"),
    _kind("outdoors", 300, 0.65, "beach"),
    _kind("outdoors", 25, 0.2, "playground"),
    _kind("outdoors", 40, 0.2, "pitch"),
    BUILDING,
)
BY_PHRASE = {phrase: kind for kind in KINDS for phrase in kind.phrases}
# Words that say what a place is rather than which it is.
KIND_TERMS = frozenset(word for phrase in BY_PHRASE for word in phrase.split()) | frozenset(
    terms("branch outlet office company house club lounge grill kitchen residence tower complex service")
)


@lru_cache(maxsize=4096)
def kind_of(category: str) -> Kind:
    return kind_in(terms(category))


def kind_in(found: list[str]) -> Kind:
    """The kind of the longest phrase among some terms, and of the last among equals: English puts the noun last."""
    if KIND_TERMS.isdisjoint(found):
        return UNKNOWN
    phrases = (" ".join(found[at : at + size]) for size in (2, 1) for at in range(len(found) - size, -1, -1))
    return next((BY_PHRASE[phrase] for phrase in phrases if phrase in BY_PHRASE), UNKNOWN)


def kind_named(name: Sequence[str]) -> Kind:
    """The kind that a name ends in, as "Ashby Library" does and "Library Road" does not."""
    return BY_PHRASE.get(" ".join(name[-2:])) or BY_PHRASE.get("".join(name[-1:]), UNKNOWN)


@lru_cache(maxsize=4096)
def label(category: str) -> str:
    """A category as people read it.

    >>> label("amenity=fast_food"), label("shop=yes"), label("Retail > Pharmacy")
    ('fast food', 'shop', 'Pharmacy')
    """
    key, _, value = category.rpartition(" > ")[2].rpartition("=")
    return (key if key and value == "yes" else value).replace("_", " ").strip()
