from datetime import date, datetime
from zoneinfo import ZoneInfo

from closeup.domain import Answer, Question, Site, new_id
from closeup.store import questions, stats
from closeup.store.stats import DayStats, PlaceStats

VIENNA = ZoneInfo("Europe/Vienna")


def at(day, hour, minute=0):
    return datetime(2030, 3, day, hour, minute, tzinfo=VIENNA).timestamp()


def asked(connection, place, when, wait_s=None, invited=2):
    answers = () if wait_s is None else (Answer(new_id(), None, "Fine", when + wait_s, "fix"),)
    times = {"fresh_s": 60, "created_at": when, "wanted_at": when, "expires_at": when + 600}
    site = Site(1, 2, 20, place, place and place.title())
    question = Question(id=new_id(), spot="a", site=site, text="?", kind="open", choices=(), answers=answers, **times)
    questions.add(connection, question)
    questions.save(connection, question, shows=True, newly_invited=invited)


async def test_days_follow_the_operators_clock_even_when_it_changes(database):
    await database.write(asked, "gym", at(28, 23, 59))
    for wait_s in (10, 20, 40, 500):
        await database.write(asked, "deck", at(30, 23, 59), wait_s)
    for when, wait_s in ((at(31, 0), 5), (at(31, 12), 300), (at(31, 12), 7), (at(31, 23, 59), None)):
        await database.write(asked, "deck", when, wait_s, invited=1)
    assert (await database.read(stats.recent, 3, VIENNA, at(31, 23, 59))).days == [
        DayStats(date(2030, 3, 29), 0, 0, None, 0),
        DayStats(date(2030, 3, 30), 4, 4, 30, 8),
        DayStats(date(2030, 3, 31), 4, 3, 7, 4),
    ]


async def test_places_are_listed_by_unanswered_questions_and_points_are_not(database):
    for place, wait_s in (("deck", 5), ("gym", None), ("gym", 5), ("pool", None), ("pool", None), (None, None)):
        await database.write(asked, place, at(20, 12), wait_s)
    await database.write(asked, "library", at(10, 12))
    listed = (await database.read(stats.recent, 7, VIENNA, at(21, 12))).unanswered_places
    assert listed == [PlaceStats("pool", "Pool", 2, 0), PlaceStats("gym", "Gym", 2, 1)]
