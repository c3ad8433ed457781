"""Retakes the pictures in docs/images from a real demo server: `python -m tests.browser.screenshots`."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from closeup.demo.running import EXAMPLE_QUERY
from tests.browser.chromium import PHONE, button, link, running_chromium, search, standing_at
from tests.support.clients import Phone
from tests.support.server import ADMIN_TOKEN, Installation

IMAGES = Path(__file__).parents[2] / "docs/images"
WINDOW = {"viewport": {"width": 1180, "height": 740}}
SHEET = {"viewport": {"width": 1, "height": 1}}  # it grows to fit
SHARP = {"device_scale_factor": 1.5, "reduced_motion": "reduce"}
# Added after the start, so that no simulated phone is there to settle its question before the picture is taken.
NEW_PLACE = {"name": "Telok Ayer Green", "lat": 1.2813, "lon": 103.8481, "category": "park"}
MAP_SETTLES_MS = 1500
FRAMES = (
    "body { display: flex; align-items: center; gap: 24px; margin: 0 }"
    "img { width: 360px; border: 6px solid #283230; border-radius: 28px }"
)


def picture(page, name=None):
    page.mouse.move(0, 0)
    page.wait_for_timeout(MAP_SETTLES_MS)
    return page.screenshot(path=name and IMAGES / f"{name}.png")


def ask(server, place, text):
    Phone(server).call("POST", "/v1/questions", {"text": text, "place_id": place["id"]}).raise_for_status()


def search_page(page):
    page.goto("/")
    search(page, EXAMPLE_QUERY)
    expect(page.locator(".map-pin").first).to_be_visible()
    picture(page, "search")
    button(page, "Ask").click()
    expect(page.locator(".stage")).to_have_text("Answered")
    picture(page, "answers")
    page.emulate_media(color_scheme="dark")
    picture(page, "answers-dark")


def phone_app(page, server, place):
    page.goto("/app")
    yield picture(page)
    button(page, "Share my location").click()
    button(page, "Not now").click()
    ask(server, place, f"How crowded is {place['name']} right now?")
    expect(page.get_by_text("Someone is asking").first).to_be_visible()
    yield picture(page)
    page.emulate_media(color_scheme="dark")
    link(page.get_by_role("navigation"), "Map").click()
    yield picture(page)
    link(page, "Settings").click()
    yield picture(page)


def poster(operator, page, server, place):
    operator.goto(f"/console?view=posters&place={place['id']}#token={ADMIN_TOKEN}")
    expect(operator.locator(".qr path")).to_be_visible()
    operator.emulate_media(media="print")
    yield operator.locator(".poster").screenshot()
    ask(server, place, "Is a bench free in the shade?")
    page.goto(f"/at/{place['id']}")
    yield picture(page)
    button(page, "I'm here").click()
    expect(button(page, "Yes")).to_be_visible()
    yield picture(page)


def side_by_side(page, name, pictures):
    images = "".join(f'<img src="data:image/png;base64,{b64encode(png).decode()}">' for png in pictures)
    page.set_content(f"<!doctype html><style>{FRAMES}</style>{images}")
    page.screenshot(path=IMAGES / f"{name}.png", full_page=True, omit_background=True)


def console(page):
    page.goto(f"/console#token={ADMIN_TOKEN}")
    page.get_by_label("Last").select_option("7")
    expect(page.locator(".chart").first).to_be_visible()
    picture(page, "console")


def main():
    with (
        TemporaryDirectory() as folder,
        Installation(Path(folder), "--demo", public_url="https://closeup.example.org") as server,
        running_chromium() as browser,
    ):

        def window(kind, **options):
            return browser.new_page(base_url=server.url, **SHARP, **kind, **options)

        place = Phone(server, token=ADMIN_TOKEN).call("POST", "/v1/admin/places", NEW_PLACE).raise_for_status().json()
        search_page(window(WINDOW))
        phones = list(phone_app(window(PHONE, **standing_at(place)), server, place))
        side_by_side(window(SHEET), "phone", phones)
        side_by_side(window(SHEET), "poster", list(poster(window(WINDOW), window(PHONE), server, place)))
        console(window(WINDOW))
    print(f"The pictures are in {IMAGES}.")


if __name__ == "__main__":
    main()
