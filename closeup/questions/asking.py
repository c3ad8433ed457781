"""Asking a question, or joining an open one that asks the same, and following it."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from closeup import geo
from closeup.bus import Bus, Followed, QuestionSaved, Unfollowed
from closeup.devices.preferences import Latitude, Longitude, PlaceId
from closeup.domain import MINUTE, Invalid, Kind, Point, Question, new_id, one_line
from closeup.places import Places
from closeup.questions import authors, inviting
from closeup.questions.board import Board, Posting
from closeup.questions.progress import is_fresh
from closeup.questions.sites import known_place, locate
from closeup.store import devices, questions
from closeup.store.database import Database
from closeup.understanding import answer_form, gist

# Room for a query of 300 characters, the words put around it, and a long name in place of a short one.
QuestionText = Annotated[str, Meta(max_length=500)]
Choice = Annotated[str, Meta(max_length=60)]

# Each new question is compared with every open one at its spot, and a stadium has hundreds.
_gist = lru_cache(10_000)(gist)


class Ask(Struct, frozen=True, forbid_unknown_fields=True):
    """A question, about `place_id` or about `lat` and `lon`. Both together name a part of a very large place."""

    text: QuestionText
    place_id: PlaceId | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    choices: Annotated[tuple[Choice, ...], Meta(max_length=5)] | None = None
    ttl_minutes: Annotated[int, Meta(ge=1, le=1440)] = 60


class Asking:
    def __init__(
        self, database: Database, bus: Bus, board: Board, places: Places, presence: geo.Presence, *, limited: bool
    ) -> None:
        self._database, self._bus, self._board, self._places, self._presence = database, bus, board, places, presence
        self._limited = limited

    async def ask(self, device: str, ask: Ask, now: float) -> tuple[Posting, bool]:
        """The question that the device now follows, and whether it is new."""
        draft = self._draft(ask, now)
        for words in draft.text, *(ask.choices or ()):
            authors.check_words(words, draft.site, self._places, asking=True)

        def ask_and_follow(connection: Connection) -> tuple[Question, Followed]:
            question = _ask(connection, device, draft, self._limited)
            return question, self._bus.remember(connection, Followed(device, question.id))

        question, followed = await self._database.write(ask_and_follow)
        self._bus.publish(QuestionSaved(question))
        self._bus.publish(followed)
        return self._board.latest(question), question.id == draft.id

    async def plant(self, ask: Ask, truth: int, now: float) -> Posting:
        """Put a test question, whose right choice the operator knows."""
        draft = self._draft(ask, now)
        if truth >= len(draft.choices):
            raise Invalid(f"truth must be the index of one of the question's {len(draft.choices)} choices.")

        def plant(connection: Connection) -> Question:
            if (question := _open_twin(connection, draft)) is None:
                questions.add(connection, question := draft)
            questions.set_truth(connection, question.id, truth)
            return question

        question = await self._database.write(plant)
        self._bus.publish(QuestionSaved(question))
        return self._board.latest(question)

    async def follow(self, device: str, id: str, *, notify: bool | None) -> Posting:
        """Have a question's changes sent on the device's stream and, with `notify`, its answers pushed."""

        def follow(connection: Connection) -> tuple[Question, Followed]:
            devices.require(connection, device)
            question = questions.get(connection, id, lock=True)
            if not question.closed:  # its links may be gone already, and there is nothing more to follow
                questions.link(connection, id, device, following=True, **{} if notify is None else {"notify": notify})
            return question, self._bus.remember(connection, Followed(device, id))

        question, followed = await self._database.write(follow)
        self._bus.publish(followed)
        return self._board.latest(question)

    async def unfollow(self, device: str, id: str) -> None:
        await self._database.write(questions.unfollow, id, device)
        self._bus.publish(Unfollowed(device, id))

    def _draft(self, ask: Ask, now: float) -> Question:
        if not (text := one_line(ask.text)):
            raise Invalid("text is blank; write the question.")
        if (ask.lat is None) != (ask.lon is None) or (ask.place_id is None and ask.lat is None):
            raise Invalid("Say where the question is about: give place_id, or both lat and lon.")
        place = known_place(self._places, ask.place_id) if ask.place_id else None
        spot, site = locate(place, None if ask.lat is None or ask.lon is None else Point(ask.lat, ask.lon))
        form = answer_form(text, site.place_name)
        choices = form.choices if ask.choices is None else _checked(ask.choices)
        draft = Question(
            id=new_id(),
            spot=spot,
            site=site,
            text=text,
            kind=_kind(choices),
            choices=choices,
            fresh_s=form.fresh_s,
            created_at=now,
            wanted_at=now,
            expires_at=now + ask.ttl_minutes * MINUTE,
            tally=(0,) * len(choices),
        )
        if place:
            return draft
        return replace(draft, reach=inviting.reach(draft, self._presence.frequented(site.lat, site.lon, now)))


def asks_the_same(a: Question, b: Question) -> bool:
    """Of two questions at one spot. Choices must match in order too, since an answer is an index into them."""
    same_choices = [choice.casefold() for choice in a.choices] == [choice.casefold() for choice in b.choices]
    return same_choices and _gist(a.text, a.site.place_name) == _gist(b.text, b.site.place_name)


def joined(question: Question, draft: Question) -> Question:
    """A question lasts as long as its latest asker wants, and starts again unless it has a fresh answer."""
    return replace(
        question,
        expires_at=max(question.expires_at, draft.expires_at),
        wanted_at=question.wanted_at if is_fresh(question, draft.created_at) else draft.created_at,
    )


def _ask(connection: Connection, device: str, draft: Question, limited: bool) -> Question:
    """Joining a question costs nothing, since it interrupts nobody who was not asked already."""
    asker, now = authors.author(connection, device), draft.created_at
    if twin := _open_twin(connection, draft):
        uninvited = inviting.end(connection, twin, [device], "withdrawn", now)
        questions.link(connection, twin.id, device, asked=True, following=True)
        return questions.save(connection, joined(uninvited, draft), shows=joined(twin, draft) != twin)
    if limited:
        authors.spend_allowance(connection, asker, now)
        authors.spend_in_district(connection, asker, draft.site, now)
    questions.add(connection, draft)
    questions.link(connection, draft.id, device, asked=True, following=True, wrote=True)
    return draft


def _open_twin(connection: Connection, draft: Question) -> Question | None:
    now = draft.created_at
    twins = (other for other in questions.lock_spot(connection, draft.spot, now) if asks_the_same(other, draft))
    locked = (questions.get(connection, twin.id, lock=True, even_hidden=True) for twin in twins)
    return next((question for question in locked if question.is_open(now)), None)


def _checked(given: tuple[str, ...]) -> tuple[str, ...]:
    choices = tuple(map(one_line, given))
    if len(choices) == 1:
        raise Invalid("choices needs two to five entries, or none to ask for free text.")
    if not all(choices) or len({choice.casefold() for choice in choices}) < len(choices):
        raise Invalid("choices must differ from each other, and none may be blank.")
    return choices


def _kind(choices: tuple[str, ...]) -> Kind:
    if not choices:
        return "open"
    return "yes_no" if [choice.casefold() for choice in choices] == ["yes", "no"] else "choice"
