"""The pages' own CPU time on a large installation: `python -m tests.browser.timings`."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.city import CENTRE, City
from bench.clients import drive
from tests.browser.chromium import DESKTOP, PHONE, button, join, link, running_chromium, standing_at
from tests.support.server import ADMIN_TOKEN, Installation

PLACES, QUESTIONS, ROUNDS = 50_000, 10_000, 3
KEYSTROKE_MS = 150
# Longer than any of the pages' waits before a request, and the drawing that follows it.
SETTLES_MS = 1500


def public_map(page, city):
    join(page)
    yield "the map: opening it", link(page.get_by_role("navigation"), "Map").click
    yield "the map: zooming out a step", button(page, "Zoom out").click
    for _ in range(4):
        button(page, "Zoom out").click()
    yield "the map: zooming out to the whole city", button(page, "Zoom out").click
    yield "the map: left open for 10 s", lambda: page.wait_for_timeout(10_000 - SETTLES_MS)


def searching(page, city):
    first, second = (name.lower() for name, *_ in city.places[:2])
    yield "the search page: loading it", lambda: page.goto("/")
    page.get_by_role("searchbox").fill(f"{first} queue now")
    yield "a search, with its map", lambda: page.keyboard.press("Enter")
    yield "finding a place: 12 letters", typing(page, "Find another place", second[:12].ljust(12))
    yield "editing the question: 12 letters", typing(page, "Your question", " And a seat?")


def console(page, city):
    yield "the console: loading it", lambda: page.goto(f"/console#token={ADMIN_TOKEN}")
    yield "the console: charts of 90 days", lambda: page.get_by_label("Last").select_option("90")
    yield "the console: places", link(page, "Places").click
    page.get_by_label("Position").fill("{}, {}".format(*CENTRE))
    page.get_by_label("Name").focus()
    yield "the console: naming a place, 12 letters", typing(page, "Name", "Corner Kiosk")


def typing(page, label, text):
    page.get_by_label(label).focus()
    return lambda: page.keyboard.type(text, delay=KEYSTROKE_MS)


def spent_ms(page, step):
    """By the clock of the page's main thread, which stands still while other programs have the CPU."""
    page.wait_for_timeout(SETTLES_MS)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    step()
    page.wait_for_timeout(SETTLES_MS)
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    devtools.detach()
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def report(server, city):
    here, spent = standing_at(dict(zip(("lat", "lon"), CENTRE, strict=True))), defaultdict(list)
    with running_chromium() as browser:
        for visit, kind in [(public_map, PHONE), (searching, DESKTOP), (console, DESKTOP)] * ROUNDS:
            with browser.new_context(base_url=server.url, **kind, **here) as context:
                page = context.new_page()
                page.goto("/healthz")
                for name, step in visit(page, city):
                    spent[name].append(spent_ms(page, step))
    for name, times in spent.items():
        print(f"| {name} | {median(times):.0f} |")


def main():
    with TemporaryDirectory() as folder:
        city, server = City(PLACES), Installation(Path(folder))
        server.run("places", "import", city.write(server.folder / "city.csv"))
        server.key = server.run("keys", "create", "timings").stdout.strip()
        with server:
            asking = drive(
                server, range(QUESTIONS), lambda http, n: http.ask(f"u{n}", f"Is gate {n} open?", city.somewhere())
            )
            asyncio.run(asking)
            report(server, city)


if __name__ == "__main__":
    main()
