import json
import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import CHROMIUM, FLAGS, IPHONE, PHONE, button, card, join, link, pick_place, standing_at
from tests.support.clients import Phone
from tests.support.machine import eventually

COUNT_LOCATION_CALLS = """window.locationCalls = 0;
for (const name of ["watchPosition", "getCurrentPosition"]) navigator.geolocation[name] = () => ++locationCalls;"""


def tab(page, name):
    link(page.get_by_role("navigation"), name).click()


def test_the_first_screen_says_what_is_shared_before_anything_is_asked(person):
    page = person(PHONE)
    page.add_init_script(COUNT_LOCATION_CALLS)
    calls = []
    page.on("request", lambda request: request.method == "GET" or calls.append(request.url))
    page.goto("/app")
    expect(page.get_by_text("Your position, while this is open")).to_be_visible()
    audit(page)
    assert (page.evaluate("locationCalls"), calls) == (0, [])
    button(page, "Share my location").click()
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    assert page.evaluate("locationCalls") == 1


def test_chromium_finds_the_app_installable(browser, town, tmp_path):
    # With a profile, as nothing can be installed from a private window.
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=CHROMIUM, args=FLAGS) as context:
        (page,) = context.pages
        page.goto(f"{town.url}/app")
        expect(button(page, "Share my location")).to_be_visible()
        assert context.new_cdp_session(page).send("Page.getInstallabilityErrors") == {"installabilityErrors": []}


def test_a_refused_permission_is_explained(person):
    page = person(PHONE, permissions=[])
    page.goto("/app")
    button(page, "Share my location").click()
    expect(page.get_by_text("Location is blocked for this site")).to_be_visible()


def test_cant_tell_and_not_here_are_one_tap(person, town, place):
    page = join(person(PHONE, **standing_at(place)))
    for text, reason in [("Is it busy?", "Can't tell"), ("Is the lift working?", "Not here")]:
        question = town.ask(place, text)
        button(card(page, question), reason).click()
        expect(card(page, question)).to_have_count(0)
        assert town.device_of(page).get("/v1/inbox")["questions"] == []
        assert town.question(question)["answers"] == []


def test_others_answers_are_hidden_on_the_map_until_one_has_answered(person, town, place):
    question = town.ask(place, "What is on today?", choices=[])
    town.answer(question, text="A book sale")
    down_the_road = place | {"lat": place["lat"] + 0.004}
    page = join(person(PHONE, color_scheme="dark", **standing_at(down_the_road)))
    tab(page, "Map")
    expect(page.get_by_role("button", name="What is on today?")).to_be_visible()
    audit(page)
    page.locator(".map").get_by_role("button", name=place["name"]).press("Enter")
    expect(card(page, question)).not_to_contain_text("A book sale")
    page.get_by_role("textbox", name="Your answer").fill("Story hour")
    button(page, "Send").click()
    expect(card(page, question)).to_contain_text("A book sale")
    expect(card(page, question)).to_contain_text("Story hour")
    audit(page)


def test_asking_at_a_point_with_a_time_to_live_and_five_choices(person, town, place):
    page = join(person(PHONE, **standing_at(place)))
    tab(page, "Ask")
    page.get_by_role("textbox", name="Your question").fill("What colour is the door?")
    button(page, "Ask").click()
    expect(page.get_by_role("alert")).to_contain_text("Pick a place")
    expect(page.locator(".map-me")).to_be_attached()
    page.get_by_role("application").press("Enter")
    colours = ["Red", "Green", "Blue", "White", "Black"]
    for _ in range(4):
        page.get_by_role("button", name=re.compile("Add (a )?choice")).click()
    for number, colour in enumerate(colours, 1):
        page.get_by_role("textbox", name=f"Choice {number}").fill(colour)
    expect(button(page, "Add a choice")).to_have_count(0)
    page.get_by_label("Open for").select_option("10")
    audit(page)
    button(page, "Ask").click()
    expect(page.get_by_role("heading", name="My questions")).to_be_visible()
    expect(page.get_by_role("article")).to_contain_text(re.compile("(9|10) min left"))
    (question,) = town.device_of(page).get("/v1/me/questions")["asked"]
    assert question["choices"] == colours
    assert abs(question["lat"] - place["lat"]) + abs(question["lon"] - place["lon"]) < 0.003


def test_checking_in_needs_no_location(person, town, place):
    page = join(person(PHONE), sharing=False)
    link(page, "Check in").click()
    pick_place(page, "Where are you?", place["name"])
    expect(page.get_by_text(f"At {place['name']}")).to_be_visible()
    question = town.ask(place)
    expect(card(page, question)).to_be_visible()
    button(page, "Leave").click()
    expect(page.get_by_text("Location is off")).to_be_visible()
    assert town.device_of(page).get("/v1/me")["check_in"] is None


def test_a_passer_by_answers_from_a_poster_in_two_taps_and_can_ask_there(person, town, place):
    settled = town.ask(place, "Is it raining?")
    for _ in range(2):
        town.answer(settled, choice=0)
    question = town.ask(place)
    page = person(PHONE)
    page.clock.install()
    page.goto("/at/removed")
    expect(page.get_by_role("alert")).to_contain_text("This poster is out of date")
    page.goto(f"/at/{quote(place['id'], safe='')}")
    expect(page.get_by_text("1 question waiting")).to_be_visible()
    audit(page)
    button(page, "I'm here").click()
    button(page, "No").click()
    expect(page.get_by_text("Thank you for answering")).to_be_visible()
    assert [(answer["choice"], answer["on_site"]) for answer in town.question(question)["answers"]] == [(1, True)]

    button(page, "Ask about this place").click()
    expect(page.get_by_label("Your question")).to_be_focused()
    page.keyboard.type("Is the lift working?")
    button(page, "Ask").click()
    expect(button(card(page, {"text": "Is the lift working?"}), "Share")).to_be_visible()
    town.answer(town.questions_at(place)[0], choice=0, text="Since noon")
    expect(page.get_by_text("Since noon")).to_be_visible()

    page.context.set_offline(True)  # or the next reply would set the page's clock right again
    page.clock.fast_forward("03:00")
    expect(page.get_by_text("Thank you for answering")).to_have_count(0)


def test_the_app_reopens_still_sharing_and_without_a_signal_and_sends_the_answer_later(person, town, place):
    page = join(person(PHONE, **standing_at(place)))
    question = town.ask(place)
    expect(card(page, question)).to_be_visible()
    page.evaluate("navigator.serviceWorker.ready")
    eventually(lambda: page.evaluate("navigator.serviceWorker.controller?.state === 'activated'"))
    page.close()
    page = page.context.new_page()
    page.context.set_offline(True)
    page.goto("/app")
    expect(page.get_by_text("Finding your position")).to_be_visible()
    button(card(page, question), "Yes").click()
    expect(page.get_by_text("Waiting for a signal")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Thank you for answering")).to_be_visible()
    assert town.question(question)["tally"] == [1, 0]


def test_an_answer_is_dropped_if_its_question_has_gone_meanwhile(person, town, place):
    page, asker = join(person(PHONE, service_workers="block", **standing_at(place))), Phone(town)
    question = town.ask(place, by=asker)
    expect(card(page, question)).to_be_visible()
    page.context.set_offline(True)
    button(page, "Yes").click()
    expect(page.get_by_text("Waiting for a signal")).to_be_visible()
    asker.call("DELETE", "/v1/me")
    page.context.set_offline(False)
    expect(page.get_by_text("too late for an answer of yours")).to_be_visible()
    expect(card(page, question)).to_have_count(0)


def test_an_iphone_keeps_its_identity_on_the_home_screen(person, town):
    safari = join(person(IPHONE), sharing=False)
    button(safari, "Show me how").click()
    expect(safari.get_by_text("Tap Add to Home Screen")).to_be_visible()
    audit(safari)
    assert "start_url" not in town.http.get(safari.locator("link[rel=manifest]").get_attribute("href")).json()

    ids = []
    for installed in (False, True):
        other = person(IPHONE)
        other.add_init_script(f"navigator.standalone = {json.dumps(installed)}")
        other.goto(safari.url)
        button(other, "Continue without it").click()
        expect(other.get_by_role("navigation")).to_be_visible()
        ids.append(town.device_of(other).get("/v1/me")["id"])
    assert ids[0] != ids[1] == town.device_of(safari).get("/v1/me")["id"]
