import asyncio

import pytest
from playwright.sync_api import expect

from closeup.services import open_services
from closeup.settings import Settings
from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, link
from tests.browser.town import MARKUP
from tests.support.past import FAQ, ask_and_close, busy_fridays, write_faq
from tests.support.server import ADMIN_TOKEN, Installation
from tests.support.town import QUEUE, Town, write_places

QUERY = "is there a long queue at Harbour Canteen right now"


async def live_the_past(settings):
    async with open_services(settings) as services:
        town = Town(services)
        await busy_fridays(town)
        await ask_and_close(town, "Is there a long queue at Linden Library?", "Linden Library", said="Out to the steps")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Installation(folder := tmp_path_factory.mktemp("past"))
    server.run("places", "import", write_places(folder / "places.csv"))
    server.run("archive", "import", write_faq(folder / "faq.csv", [*FAQ, ("Is parking free?", MARKUP)]))
    asyncio.run(live_the_past(Settings(data=folder / "data")))
    with server:
        yield server


@pytest.fixture(scope="module")
def browser(server, browser):
    """The past is lived first: once Playwright runs, it holds the thread's event loop."""
    return browser


def test_related_questions_show_with_their_age_and_this_place_first(person, server):
    page = person(PHONE, server=server)
    page.goto(f"/?q={QUERY}")
    past = page.get_by_role("region", name="Asked before")
    expect(past).to_contain_text("not live")
    here, elsewhere = past.get_by_role("article").first, past.get_by_role("article", name="Linden Library")
    expect(here).to_contain_text(f"{QUEUE}The answer then: Yes")
    expect(here).to_contain_text("ago · Harbour Canteen")
    expect(elsewhere).to_contain_text("Another place: Linden Library")
    audit(page)

    page.goto("/?q=history of free parking")
    expect(past.get_by_role("article", name="Is parking free?")).to_contain_text(f"{MARKUP}Undated · From faq")


def test_what_is_usual_shows_in_the_places_own_time(person, server):
    page = person(server=server, timezone_id="Asia/Tokyo")
    page.goto(f"/?q={QUERY}")
    usual = page.get_by_role("region", name="What is usual")
    expect(usual.get_by_role("heading", level=3)).to_contain_text("Usually a long queue on Fridays around")
    expect(usual).to_contain_text("Europe/Vienna")
    usual.locator(".week i").nth(4 * 24 + 12).hover()
    expect(usual.locator("> small")).to_have_text("Usually a long queue on Fridays around noon (14 reports)")
    audit(page)


def test_one_round_of_the_label_game(person, server):
    page = person(server=server)
    page.goto(f"/console#token={ADMIN_TOKEN}")
    link(page, "Label game").click()
    page.get_by_label("A need").fill("somewhere cheap to leave my car")
    button(page, "Play").click()
    in_hand, standing = page.get_by_role("region", name="The item in hand"), page.get_by_role("definition")
    first_bar = page.get_by_role("region", name="Aspects").get_by_role("listitem").first

    expect(in_hand.get_by_role("article")).to_contain_text("Where can I park my car cheaply?")
    expect(first_bar).to_contain_text("10 of 10 unseen")
    button(page, "Relevant").click()
    expect(standing).to_have_text(["19", "1", "0 of 0", "10"])
    expect(first_bar).to_contain_text("9 of 10 unseen")
    audit(page)

    button(page, "Validation point").click()
    expect(in_hand.locator(".in-hand[aria-busy=false] article")).to_be_visible()
    button(page, "Not relevant").click()
    expect(standing.first).to_have_text("18")
    for key, right, score in (("Home", "0 of 1", "10"), ("End", "1 of 1", "35")):
        page.get_by_label("Turn the line").press("End")
        page.get_by_label("Move the line").press(key)
        expect(standing).to_have_text(["18", "1", right, score])

    link(page, "All needs").click()
    page.get_by_role("button", name="Remove somewhere cheap").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 labels")
    button(page, "Cancel").click()
    with page.expect_download() as download:
        button(page, "TREC qrels").click()
    assert sorted(line[-1] for line in download.value.path().read_text().splitlines()) == ["0", "1"]
