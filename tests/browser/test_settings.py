import json

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, card, join, link, pick_place, standing_at
from tests.browser.town import READ_TOKEN
from tests.support.machine import eventually


@pytest.fixture
def page(person, place):
    page = join(person(PHONE, timezone_id="Asia/Singapore", **standing_at(place)))
    link(page, "Settings").click()
    return page


def saved(town, page, holds):
    """The preferences on the server, once they are as `holds` says."""
    device = town.device_of(page)
    return eventually(lambda: holds(found := device.get("/v1/me/preferences")) and found)


def test_budget_quiet_hours_and_pause_are_saved_as_they_change(page, town):
    page.get_by_label("Questions an hour").select_option("1")
    page.get_by_label("Questions a day").select_option("5")
    page.get_by_role("switch", name="Quiet hours").click()
    page.get_by_label("From").fill("07:00")  # all day, so that they hold now
    button(page, "1 hour").click()
    preferences = saved(town, page, lambda found: found["paused_until"])
    assert (preferences["per_hour"], preferences["per_day"]) == (1, 5)
    assert preferences["quiet_hours"] == {"start": "07:00", "end": "07:00"}
    assert preferences["time_zone"] == "Asia/Singapore"
    audit(page)
    link(page, "Inbox").click()
    button(page, "Resume").click()
    saved(town, page, lambda found: not found["paused_until"])
    expect(page.get_by_text("These are your quiet hours")).to_be_visible()


def test_a_private_zone_is_added_and_removed(page, town, place):
    link(page, "Private zones").click()
    button(page, "Add where I am now").click()
    (zone,) = saved(town, page, lambda found: found["private_zones"])["private_zones"]
    assert 0 < abs(zone["lat"] - place["lat"]) + abs(zone["lon"] - place["lon"]) < 0.004
    audit(page)
    button(page, "Remove Home").click()
    saved(town, page, lambda found: not found["private_zones"])


def test_a_place_is_muted_from_its_question(page, town, place):
    question = town.ask(place)
    # The inbox then holds it twice over: as an invitation, and as the offer that takes over when there is none.
    with page.expect_response("**/v1/me/offer"):
        link(page, "Inbox").click()
    button(card(page, question), "Mute this place").click()
    expect(page.get_by_text("You will not be asked about")).to_be_visible()
    assert card(page, question).count() == 0
    link(page, "Settings").click()
    expect(button(page, f"Remove {place['name']}")).to_be_visible()


def test_someone_usually_there_is_first_asked_whether_they_are_now(person, town, place):
    page = join(person(PHONE), sharing=False)
    page.goto("/app/settings/usual")
    pick_place(page, "Add a place", place["name"])
    for day in ("Sat", "Sun"):
        button(page, day).click()
    page.get_by_label("Until").fill("09:00")
    audit(page)
    button(page, "Add").click()
    saved(town, page, lambda found: found["usual_places"])
    link(page, "Inbox").click()
    question = town.ask(place)
    expect(page.get_by_text(f"Are you at {place['name']} now?")).to_be_visible()
    button(page, "Yes, I'm here").click()
    button(page, "Yes").click()
    expect(card(page, question)).to_contain_text("On site")


def test_a_tracker_app_is_set_up_and_stopped(page, town):
    link(page, "Tracker app").click()
    button(page, "Set up a tracker app").click()
    button(page, "Overland").click()
    expect(page.get_by_role("img", name="Set-up code for Overland").locator("path")).to_be_visible()
    audit(page)
    token = page.locator(".row", has_text="Access token").locator("small").inner_text()

    def report():
        return town.http.get("/v1/trackers/osmand", params={"id": token, "lat": 1, "lon": 100}).status_code

    assert report() == 200
    button(page, "Stop any tracker app").click()
    expect(page.get_by_text("can no longer report")).to_be_visible()
    assert report() == 401


def test_everything_is_exported_and_then_erased(page, town):
    device = town.device_of(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert json.loads(download.value.path().read_text()) == device.get("/v1/me/export")

    button(page, "Erase everything").click()
    with page.expect_event("load"):
        button(page, "Erase").click()
    expect(button(page, "Continue without it")).to_be_visible()
    assert device.call("GET", "/v1/me").status_code == 401
    assert page.evaluate(READ_TOKEN) is None
    assert set(page.evaluate("Object.keys(localStorage)")) <= {"closeup.status"}


def test_a_browser_erased_from_elsewhere_stops_sharing_its_position(page, town):
    town.device_of(page).call("DELETE", "/v1/me")
    expect(button(page, "Continue without it")).to_be_visible()
    assert page.evaluate(READ_TOKEN) is None
    assert "closeup.sharing" not in page.evaluate("Object.keys(localStorage)")
