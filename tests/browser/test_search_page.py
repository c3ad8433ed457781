import re

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, card, join, link, pick_place, search, standing_at
from tests.browser.town import MARKUP, QUERY
from tests.support.machine import eventually


def wording(page):
    return page.get_by_role("textbox", name="Your question")


def ask_about(page, place, text):
    page.goto(f"/?q={QUERY}")
    pick_place(page, "Find another place", place["name"])
    wording(page).fill(text)
    button(page, "Ask").click()
    expect(card(page, {"text": text})).to_be_visible()


def test_a_search_reaches_a_phone_that_is_there_and_its_answer_comes_back(person, town):
    phone = join(person(PHONE, **standing_at(town.place("Maxwell Food Centre"))))
    asker = person()
    asker.goto("/")
    expect(asker.get_by_role("list", name="Examples").get_by_role("link").first).to_be_visible()
    audit(asker)
    search(asker, QUERY)
    expect(wording(asker)).to_have_value(re.compile(r"queue.* Maxwell Food Centre.*\?"))
    expect(asker.locator(".map-pin[aria-pressed=true]")).to_have_accessible_name("1 Maxwell Food Centre")
    audit(asker)
    question = {"text": wording(asker).input_value()}
    button(asker, "Ask").click()
    expect(card(asker, question)).to_contain_text("Asking people there")

    expect(card(phone, question)).to_be_visible()
    audit(phone)
    button(card(phone, question), "Yes").click()
    expect(card(asker, question).locator(".verdict")).to_have_text(re.compile(r"Yes \d+% sure · just now"))
    expect(card(asker, question)).to_contain_text("On site")
    audit(asker)

    next_searcher = person(PHONE, color_scheme="dark")
    next_searcher.goto(f"/?q={QUERY}")
    expect(next_searcher.get_by_role("article").first).to_contain_text(re.compile("Already answered.*Yes.*just now"))
    expect(next_searcher.locator(".map-pin").first).to_be_visible()
    audit(next_searcher)
    button(next_searcher, "This helped").click()
    expect(button(next_searcher, "This helped")).to_have_attribute("aria-pressed", "true")
    assert town.device_of(next_searcher).get("/v1/me/questions")["asked"] == [], "thanks must not follow the question"


def test_picking_another_place_changes_the_question_and_keeps_the_askers_words(person):
    page = person()
    page.goto(f"/?q={QUERY}")
    page.locator(".places").get_by_role("button", name="Maxwell Food Court").click()
    expect(wording(page)).to_have_value(re.compile("Maxwell Food Court"))
    wording(page).fill("Any seats at Maxwell Food Court, upstairs?")
    page.locator(".map").get_by_role("button", name="Maxwell Food Centre").press("Enter")
    expect(wording(page)).to_have_value("Any seats at Maxwell Food Centre, upstairs?")
    page.locator(".map-place").get_by_text("Corner Pharmacy").click()
    expect(wording(page)).to_have_value("Any seats at Corner Pharmacy, upstairs?")


def test_a_generic_query_can_still_be_asked_at_a_pin(person):
    page = person()
    page.goto("/?q=history of the roman empire")
    expect(link(page, "Search the web")).to_have_attribute("href", re.compile(r"q=history\+of"))
    button(page, "Ask people anyway").click()
    expect(page.get_by_text("No place picked yet")).to_be_visible()
    expect(page.locator(".leaflet-control-scale")).to_be_visible()
    page.get_by_role("application").click(position={"x": 30, "y": 170})
    button(page, "Ask").click()
    asked = card(page, {"text": "history of the roman empire"})
    expect(asked).to_contain_text("A pinned spot")
    expect(asked).to_contain_text("Nobody is near yet")


def test_questions_survive_a_reload_and_a_restart_of_the_server(person, town, place):
    page, phone = person(), join(person(PHONE, **standing_at(place)))
    ask_about(page, place, "Is the lift working?")
    button(page, "Ask something else here").click()
    wording(page).fill("Is it noisy?")
    button(page, "Ask").click()
    expect(card(page, {"text": "Is it noisy?"})).to_be_visible()
    page.reload()
    expect(page.get_by_role("article")).to_have_count(2)
    expect(card(phone, {"text": "Is the lift working?"})).to_be_visible()

    town.kill()
    try:
        expect(page.get_by_text("Reconnecting").first).to_be_visible()
        button(card(phone, {"text": "Is the lift working?"}), "No").click()
        expect(phone.get_by_text("Waiting for a signal")).to_be_visible()
    finally:
        town.start()
    expect(card(page, {"text": "Is the lift working?"}).locator(".answers")).to_contain_text("No")
    expect(page.get_by_text("Reconnecting")).to_have_count(0)

    button(card(page, {"text": "Is it noisy?"}), "Dismiss").click()
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_shared_link_follows_the_question(person, town, place):
    page, friend = person(permissions=["clipboard-read", "clipboard-write"]), person()
    ask_about(page, place, "Is it open?")
    button(page, "Share").click()
    expect(page.get_by_text("Link copied.")).to_be_visible()
    friend.goto(page.evaluate("navigator.clipboard.readText()"))
    (question,) = town.questions_at(place)
    expect(card(friend, question)).to_be_visible()
    town.answer(question, choice=0, text="Until six")
    expect(card(friend, question)).to_contain_text("Until six")


def test_someone_who_came_to_ask_is_told_what_is_shared_and_offered_one_question(person, town, place):
    town.ask(place, "Is it busy?")
    town.ask(place, "Is the lift working?")
    page = person(**standing_at(place))
    page.goto("/")
    button(page, "Use my location").click()
    expect(page.get_by_role("dialog")).to_contain_text("never on disk")
    audit(page)
    button(page, "Share my location").click()
    expect(page.get_by_text("Someone is asking")).to_have_count(1)

    device = town.device_of(page)
    button(page, "Use my location").click()
    eventually(lambda: page.wait_for_timeout(1) or device.get("/v1/me")["position"] is None)


def test_peoples_text_stays_text(person, town):
    place = town.place("oddity")
    question = town.ask(place, f"Is {MARKUP} on?", choices=[MARKUP, "x" * 60])
    town.answer(question, choice=0, text=MARKUP)
    page = person(PHONE)
    page.goto(f"/q/{question['id']}")
    expect(card(page, question).locator(".answers")).to_contain_text(f"{MARKUP} {MARKUP}")
    expect(page.locator(".map-pin")).to_contain_text(MARKUP)
    audit(page)
    search(page, QUERY)
    pick_place(page, "Find another place", "Oddity")
    expect(page.locator(".places [aria-pressed=true]")).to_contain_text(MARKUP)
    expect(wording(page)).to_have_value(re.compile(re.escape(MARKUP)))
    expect(page.locator("img[src=x]")).to_have_count(0)
    audit(page)


@pytest.mark.parametrize("path", ["/", f"/?q={QUERY}"])
def test_the_first_load_is_under_100_kb(person, path):
    page = person()
    page.goto(path)
    expect(page.locator(".examples a, .composer").first).to_be_visible()
    page.evaluate("document.fonts.ready")
    loaded = page.evaluate("performance.getEntries().map((entry) => [entry.name, entry.encodedBodySize ?? 0])")
    # The map is not part of it: it comes after the page can be used.
    assert 30_000 < sum(size for name, size in loaded if "town-map" not in name) < 100_000
