"""One query, through understanding, places and fresh answers."""

from msgspec import Struct

from closeup.domain import Kind, Point
from closeup.places import Place, Places
from closeup.questions.board import Board
from closeup.questions.notes import Notes, PublicNote
from closeup.questions.public import PublicQuestion
from closeup.questions.sites import known_place, locate
from closeup.understanding import Reading, Understanding, answer_form, fill, gist
from closeup.understanding.reading import PLAIN_NAME
from closeup.understanding.words import longer_names

LONGEST_QUERY = 300
PLACES_SHOWN = 5
AROUND_M = 150  # places this near are offered for "here"
AT_M = 25  # and the nearest stands in for it if the asker is this close to its edge


class Wording(Struct, frozen=True):
    template: str
    text: str
    kind: Kind
    choices: tuple[str, ...]
    ttl_minutes: int


class Suggestion(Wording, frozen=True):
    alternatives: list[Wording]


class SearchResult(Struct, frozen=True):
    query: str
    live: bool
    confidence: float
    place_text: str | None
    here: bool
    suggestion: Suggestion | None
    places: list[Place]
    answered: list[PublicQuestion]
    notes: list[PublicNote]


class Search:
    def __init__(self, understanding: Understanding, places: Places, board: Board, notes: Notes) -> None:
        self._understanding, self._places, self._board = understanding, places, board
        self._notes = notes

    async def run(self, query: str, now: float, near: Point | None = None, place_id: str | None = None) -> SearchResult:
        """`place_id` is the place that the searcher picked, instead of the first one found."""
        reading = await self._read(query, near)
        places = await self._find(reading, near)
        if place_id:
            picked = known_place(self._places, place_id)
            places = [picked, *(place for place in places if place.id != place_id)]
        place = places[0] if places else None
        suggestion, answered = None, []
        if reading.template:
            name = place.name if place else reading.place_text
            alternatives = [Wording(*_word(template, name)) for template in reading.alternatives]
            suggestion = Suggestion(*_word(reading.template, name), alternatives)
            if place or (reading.here and near):
                spot, _ = locate(place, None if place else near)
                answered = [posting.public for posting in self._board.answered(spot, gist(reading.template), now)]
        notes = self._notes.at(place.id, now, query) if place else []
        return SearchResult(
            query,
            reading.live,
            reading.confidence,
            reading.place_text,
            reading.here,
            suggestion,
            places,
            answered,
            notes,
        )

    async def _read(self, query: str, near: Point | None) -> Reading:
        """The models know no places, so where a name may be more than they took it for, the places decide."""
        reading = await self._understanding.read(query)
        if (other := reading.otherwise) and other.place_text and await self._places.is_name(other.place_text, near):
            return other
        if not (reading.live and reading.place_text):
            return reading
        for before, name, after in longer_names(query, reading.place_text):
            if await self._places.is_name(name, near):
                again = await self._understanding.read(before + PLAIN_NAME + after)
                if again.live and again.place_text == PLAIN_NAME:
                    return again._replace(place_text=name)
        return reading

    async def _find(self, reading: Reading, near: Point | None) -> list[Place]:
        if reading.place_text:
            return await self._places.look_up(reading.place_text, near, PLACES_SHOWN)
        if not (reading.live and reading.here and near):
            return []
        around = self._places.nearby(near, AROUND_M, PLACES_SHOWN)
        at = [place for place in around if (place.distance or 0) <= place.extent_m + AT_M]
        return [*at, *(place for place in around if place not in at)] if at else []


def _word(template: str, place_name: str | None) -> tuple[str, str, Kind, tuple[str, ...], int]:
    form = answer_form(template)
    return template, fill(template, place_name), form.kind, form.choices, form.ttl_minutes
