from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, card, join, link, pick_place, search, standing_at
from tests.browser.town import MARKUP, QUERY, TownServer
from tests.support.clients import Phone
from tests.support.server import ADMIN_TOKEN

PHONE_NUMBER = "Call me on +65 9123 4567"


def console(page, view):
    page.goto(f"/console?view={view}#token={ADMIN_TOKEN}")
    return page


def test_an_asker_thanks_and_judges_an_answer_and_its_author_sees_what_came_of_it(person, town, place):
    answerer = join(person(PHONE, **standing_at(place)))
    asker = join(person(PHONE), sharing=False)
    link(asker, "Ask").click()
    pick_place(asker, "Find a place", place["name"])
    asker.get_by_label("Your question").fill(PHONE_NUMBER)
    button(asker, "Ask").click()
    expect(asker.get_by_role("alert")).to_contain_text("number")
    expect(asker.get_by_label("Your question")).to_have_value(PHONE_NUMBER)
    asker.get_by_label("Your question").fill("Is it open?")
    button(asker, "Ask").click()

    note = answerer.get_by_label("Add a note first")
    note.fill(PHONE_NUMBER)
    button(answerer, "Yes").click()
    expect(answerer.get_by_role("article").get_by_role("alert")).to_contain_text("number")
    expect(note).to_have_value(PHONE_NUMBER)
    note.fill("Until six")
    button(answerer, "Yes").click()

    expect(asker.get_by_role("article")).to_contain_text("One answer, from someone new.")
    for name in ("Say thanks", "Right"):
        button(asker, name).click()
        expect(button(asker, name)).to_have_attribute("aria-pressed", "true")
    audit(asker)

    reader = person()
    reader.goto(f"/q/{town.questions_at(place)[0]['id']}")
    button(reader, "This helped").click()
    expect(button(reader, "This helped")).to_have_attribute("aria-pressed", "true")

    link(answerer, "Mine").click()
    expect(answerer.get_by_text("Your answer helped 2 people · Thanked")).to_be_visible()
    link(answerer, "Your standing").click()
    expect(answerer.get_by_role("region", name="Badges")).to_contain_text("Not yet")
    audit(answerer)

    link(answerer, "Inbox").click()
    link(answerer, "Post a note").click()
    answerer.locator(".finder").get_by_role("button", name=place["name"]).click()
    answerer.get_by_label("Your note about this place").fill(PHONE_NUMBER)
    button(answerer, "Post").click()
    expect(answerer.get_by_role("alert")).to_contain_text("number")
    audit(answerer)


def test_a_note_from_a_poster_reaches_a_searcher_until_it_is_taken_back(person, town):
    place = town.place("Maxwell Food Centre")
    page = person(PHONE)
    page.goto(f"/at/{place['id']}")
    button(page, "I'm here").click()
    page.get_by_label("Your note about this place").fill(f"Lift B is out {MARKUP}")
    button(page, "Post").click()
    expect(page.get_by_role("region", name="Notes")).to_contain_text(MARKUP)
    audit(page)
    button(page, "Leave").click()

    searcher = person()
    searcher.goto("/")
    search(searcher, QUERY)
    expect(searcher.get_by_role("region", name="Notes")).to_contain_text("Lift B is out")
    audit(searcher)

    button(page, "Take this note back").click()
    expect(page.get_by_role("region", name="Notes")).to_have_count(0)
    assert town.http.get("/v1/notes", params={"place_id": place["id"]}).json() == {"notes": []}


def test_a_reported_answer_is_hidden_restored_and_its_author_banned(person, town, place):
    question, rude = town.ask(place, "What is on today?", choices=[]), {"text": "Go and see for yourself"}
    town.answer(question, **rude)
    reader = person(PHONE)
    reader.goto(f"/q/{question['id']}")
    button(reader, "Report this answer").click()
    audit(reader)
    button(reader, "Abusive").click()
    expect(reader.get_by_text("Reported, and hidden from you.")).to_be_visible()
    expect(card(reader, question)).not_to_contain_text(rude["text"])

    page = console(person(), "moderation")
    case, log = card(page, rude), page.get_by_role("region", name="Log")
    expect(case).to_contain_text("1 report · Abusive")
    button(case, "Hide").click()
    expect(log).to_contain_text("Hid an answer")
    assert town.question(question)["answers"] == []
    button(page, "All").click()
    button(case, "Restore").click()
    expect(log).to_contain_text("Approved an answer")
    assert len(town.question(question)["answers"]) == 1
    case.get_by_label("Reason").fill("Rude again")
    button(case, "Ban").click()
    button(page.get_by_role("dialog"), "Ban").click()
    expect(page.get_by_role("region", name="Bans")).to_contain_text("Rude again")
    audit(page)
    button(page, "Lift").click()
    expect(page.get_by_text("Nobody is banned.")).to_be_visible()


def test_a_blocked_asker_reaches_the_inbox_only_once_unblocked_and_a_test_question_does(person, town, place):
    page, pest = join(person(PHONE, **standing_at(place))), Phone(town)
    town.device_of(page).call("PUT", "/v1/me/preferences", {"per_hour": 60, "per_day": 60}).raise_for_status()
    question = town.ask(place, by=pest)
    button(card(page, question), "Report this question").click()
    button(page, "Block").click()
    expect(page.get_by_text("Nothing to answer")).to_be_visible()
    town.ask(place, "Is it raining?", by=pest)

    operator = console(person(), "tests")
    pick_place(operator, "Find a place", place["name"])
    operator.get_by_label("Your question").fill("Is the front door green?")
    button(operator.get_by_role("group", name="The right answer"), "No").click()
    audit(operator)
    button(operator, "Ask").click()
    expect(page.get_by_role("article")).to_contain_text(["Is the front door green?"])
    assert len(town.device_of(page).inbox()) == 1

    link(page, "Settings").click()
    page.get_by_role("button", name="Unblock everyone").click()
    expect(page.get_by_text("Nobody is blocked now.")).to_be_visible()
    link(page, "Inbox").click()
    expect(card(page, town.ask(place, "Is the lift working?", by=pest))).to_be_visible()


def test_a_service_key_is_shown_once_answers_as_the_venue_and_can_be_revoked(person, town, place):
    page = console(person(PHONE), "access")
    keys = page.get_by_role("region", name="Service keys")
    keys.get_by_label("Name").fill("Gym / app")
    keys.get_by_label("Answer as a sensor").check()
    button(keys, "Make a key").click()
    key = page.locator(".secret").inner_text()
    question = town.ask(place)
    Phone(town, token=key).answer(question).raise_for_status()
    button(page, "Close").click()
    expect(keys.get_by_role("listitem")).to_contain_text("answers")
    expect(keys).not_to_contain_text(key)
    audit(page)
    button(keys, "Revoke Gym / app").click()
    button(page, "Revoke").click()
    expect(keys.get_by_role("listitem")).to_have_count(0)
    page.goto(f"/q/{question['id']}")
    expect(card(page, question).locator(".answers")).to_contain_text("From the venue")
    audit(page)


def make_link(operator, name):
    operator.get_by_role("region", name="Join links").get_by_label("Name").fill(name)
    button(operator, "Make a link").click()
    url = operator.locator(".secret").inner_text()
    audit(operator)
    button(operator, "Close").click()
    return url


def test_a_closed_installation_lets_in_only_those_with_a_join_link_that_stands(person, tmp_path):
    with TownServer(tmp_path, joining="link") as closed:
        page = person(PHONE, server=closed)
        page.goto("/app")
        expect(page.get_by_text("This CloseUp is for members")).to_be_visible()
        audit(page)

        operator = console(person(server=closed), "access")
        revoked, url = make_link(operator, "Guests"), make_link(operator, "Staff")
        button(operator, "Revoke Guests").click()
        button(operator, "Revoke").click()
        expect(operator.get_by_role("listitem")).to_have_text(["Staff 0 uses"])
        page.goto(revoked)
        button(page, "Continue without it").click()
        expect(page.get_by_text("needs a join link that is still valid")).to_be_visible()
        link(operator, "Posters").click()
        pick_place(operator, "Find a place for a poster", "Corner Pharmacy")

        with page.expect_event("load"):
            page.goto(url)
        button(page, "Continue without it").click()
        expect(page.get_by_text("Location is off")).to_be_visible()
        assert "join" not in page.url
        page.goto("/")
        search(page, QUERY)
        expect(page.locator(".places")).to_contain_text("Maxwell Food Centre")
