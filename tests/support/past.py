"""A past for a town: closed questions, and a small FAQ."""

import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from closeup.domain import HOUR
from closeup.store.tables import devices
from tests.support.town import QUEUE

FAQ = [
    ("Where can I park my car cheaply?", "The gravel lot behind the dairy is four a day."),
    ("Is there all-day parking near the station?", "Yes, in the north car park."),
    ("How do I appeal a parking fine?", "Write to the council within 14 days."),
    ("When does the library close on Sundays?", "At six."),
    ("Can I borrow a laptop?", "Yes, from the desk on the ground floor."),
    ("Where do I report a lost phone?", "At the porter's lodge."),
    ("Is the tap water safe to drink?", "Yes, everywhere on campus."),
    ("Are dogs allowed on the beach?", "Only beyond the lifeguard hut."),
]


def write_faq(file, rows=FAQ):
    with file.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([("question", "answer"), *rows])
    return file


async def ask_and_close(town, text=QUEUE, place="Harbour Canteen", *, choice=0, said=None, by=None, asker=None):
    """A question that someone on site answers, and that then runs out. Its id."""
    there = town.places[place]
    answerer = by or await town.person()
    town.move(answerer, (there.lat, there.lon))
    id = await town.ask(text, place, by=asker, ttl_minutes=1)
    await town.answer(answerer, id, choice, said)
    town.services.presence.forget(answerer, town.now)
    await town.wait(HOUR / 30)
    return id


async def busy_fridays(town, zone="Europe/Vienna"):
    """Fourteen Fridays on which the canteen had a long queue at noon."""
    today = datetime.fromtimestamp(town.now, ZoneInfo(zone)).replace(hour=11, minute=50)
    last = today - timedelta((today.weekday() - 4) % 7 or 7)
    for week in range(14):
        town.now = (last - timedelta(weeks=13 - week, minutes=-20 * (week % 2))).timestamp()
        await ask_and_close(town, by=await town.services.database.write(_regular, week))
    await town.services.archive.catch_up()


def _regular(connection, number):
    """Their ids are fixed, because the lots that random ones fall into would now and then be too few."""
    return connection.scalar(devices.insert().values(id=f"regular-{number}").returning(devices.c.id))
