import csv
from urllib.parse import quote

from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, link, pick_place
from tests.browser.town import MARKUP
from tests.support.server import ADMIN_TOKEN, Installation

LINK = f"/console#token={ADMIN_TOKEN}"


def test_the_console_opens_only_with_the_admin_token(person):
    page = person(PHONE)
    page.goto("/console#token=wrong")
    expect(page.get_by_role("alert")).to_contain_text("not this server's admin token")
    audit(page)
    page.get_by_label("Admin token").fill(ADMIN_TOKEN)
    button(page, "Sign in").click()
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    button(page, "Sign out").click()
    page.reload()
    expect(page.get_by_label("Admin token")).to_be_visible()


def test_an_empty_installation_says_what_to_do_and_takes_its_first_place(person, tmp_path):
    with Installation(tmp_path) as server:
        page = person(server=server)
        page.goto(LINK)
        expect(page.get_by_role("region", name="What to do first")).to_contain_text("closeup places import")
        assert ADMIN_TOKEN not in page.url
        audit(page)

        def found():
            return [(p["name"], p["lat"]) for p in server.http.get("/v1/places?q=kiosk").json()["places"]]

        link(page, "add a place by hand").click()
        page.get_by_label("Name").fill("Pier Kiosk")
        page.get_by_label("Position").fill("52.16, 4.49")
        button(page, "Save").click()
        expect(page.locator(".map-place")).to_have_text("Pier Kiosk")
        assert found() == [("Pier Kiosk", 52.16)]

        pick_place(page, "Find a place to correct", "Pier Kiosk")
        page.get_by_label("Name").fill("Harbour Kiosk")
        audit(page)
        button(page, "Save").click()
        expect(page.get_by_text("Saved Harbour Kiosk.")).to_be_visible()
        assert found() == [("Harbour Kiosk", 52.16)]

        pick_place(page, "Find a place to correct", "Harbour Kiosk")
        button(page, "Remove").click()
        button(page.get_by_role("dialog"), "Remove").click()
        expect(page.get_by_text("Removed Harbour Kiosk.")).to_be_visible()
        assert found() == []


def test_a_place_where_nobody_answers_is_listed_exported_and_given_a_poster(person, town):
    place = town.place("oddity")
    for text in ("Is it busy?", "Is it open?", "Is the lift working?", "Is it raining?"):
        town.ask(place, text)
    page = person(color_scheme="dark")
    page.goto(LINK)
    for chart in ("Questions", "Share answered", "Time to first answer", "Interruptions"):
        expect(page.get_by_role("region", name=chart, exact=True).get_by_role("listitem")).to_have_count(14)
    audit(page)

    with page.expect_download() as download:
        button(page, "Export the places as CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert f"'{place['name']}" in [row["name"] for row in rows]

    link(page.get_by_role("row", name="Oddity"), "Poster").click()
    poster = page.get_by_role("article")
    expect(poster).to_contain_text(MARKUP)
    expect(poster).to_contain_text(f"{town.url}/at/{quote(place['id'], safe='')}")
    expect(poster.get_by_role("img", name="QR code").locator("path")).to_be_visible()
    audit(page)
    pick_place(page, "Find a place for a poster", "Corner Pharmacy")
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 2
