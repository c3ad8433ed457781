"""The system's Chromium, and the kinds of people who use it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FEATURES_OFF = [
    # Each new window would start processes for these, which takes a third of a short test's CPU time.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    # Playwright turns these off itself, with a flag that ours replaces.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding"),
]
FLAGS = [
    # The browser reaches nothing but loopback, whatever a page or Chromium itself tries.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    f"--disable-features={','.join(FEATURES_OFF)}",
]
PATIENCE_MS = 30_000  # only a failing test waits this long, and a busy machine may need it

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
IPHONE = PHONE | {"user_agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Safari/604.1"}


@contextmanager
def running_chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def standing_at(place):
    position = {"latitude": place["lat"], "longitude": place["lon"], "accuracy": 10}
    return {"geolocation": position, "permissions": ["geolocation", "notifications"]}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name)


def card(within, question):
    return within.get_by_role("article", name=question["text"])


def search(page, query):
    page.get_by_role("searchbox", name="Search", exact=True).fill(query)
    page.keyboard.press("Enter")


def pick_place(within, field, name):
    within.get_by_role("searchbox", name=field).fill(name)
    within.locator(".finder").get_by_role("button", name=name).first.click()


def join(page, *, sharing=True):
    """Go through the phone app's first screen."""
    page.goto("/app")
    button(page, "Share my location" if sharing else "Continue without it").click()
    expect(page.get_by_text("Sharing your location" if sharing else "Location is off")).to_be_visible()
    return page
