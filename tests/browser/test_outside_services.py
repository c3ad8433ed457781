"""Streets, web results and push, against stand-ins on loopback. Every other test shows that they are off by default."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.chromium import PHONE, button, card, join, link, standing_at
from tests.browser.town import MARKUP, QUERY, TownServer
from tests.support.machine import eventually
from tests.support.standins import Browser, StandIn

# Subscribing is the one step that cannot be real: Chromium would call its maker's push service.
SUBSCRIBE_AT = """(subscription) => {
    PushManager.prototype.getSubscription = async () => null;
    PushManager.prototype.subscribe = async () => ({ toJSON: () => subscription });
}"""
# Reading the list of notifications while one is being put up races with it, so the test waits for that to end.
AWAIT_SHOWING = """() => {
    self.isShown = false;
    registration.showNotification = async (...given) => {
        await ServiceWorkerRegistration.prototype.showNotification.apply(registration, given);
        self.isShown = true;
    };
}"""
SHOWN = """async () => (await registration.getNotifications())
    .map(({ title, body, actions }) => [`${title} ${body}`, actions.map(({ title }) => title)])"""
TAP = """async (action) => {
    const [notification] = await registration.getNotifications();
    const event = new NotificationEvent("notificationclick", { notification, action });
    await new Promise((resolve) => dispatchEvent(Object.assign(event, { waitUntil: resolve })));
}"""


@pytest.fixture(scope="module")
def outside():
    with StandIn() as tiles, StandIn() as searxng, StandIn() as push:
        yield {"tiles": tiles, "searxng": searxng, "push": push}


@pytest.fixture(scope="module")
def town(tmp_path_factory, outside):
    settings = {
        "tile_url": outside["tiles"].url + "/{z}/{x}/{y}.png",
        "tile_attribution": MARKUP,
        "web_search": "searxng",
        "web_search_url": outside["searxng"].url,
        "push_hosts": outside["push"].url,
    }
    with TownServer(tmp_path_factory.mktemp("connected"), **settings) as town:
        yield town


def test_streets_load_after_one_click_which_is_remembered(person, town, outside):
    tiles = outside["tiles"]
    page = person(may_call=[tiles.url])
    page.goto(f"/?q={QUERY}")
    expect(page.locator(".map-place .name").first).to_be_visible()
    assert tiles.heard == []
    button(page, "Show streets").click()
    # The tile server's policy needs a Referer, and the query must not be in it.
    assert eventually(lambda: tiles.heard)[0].headers["referer"] == f"{town.url}/"
    page.reload()
    expect(button(page, "Hide streets")).to_be_visible()
    expect(page.locator(".map-credit")).to_contain_text(MARKUP)


def test_a_slow_provider_delays_nothing_and_its_results_stay_text(person, outside):
    searxng = outside["searxng"]
    results = [{"url": f"https://example.org/{n}", "title": f"Result {n}", "content": MARKUP} for n in range(12)]
    searxng.replies(200, {"results": [{"url": "javascript:alert(1)", "title": "Script", "content": ""}, *results]})
    searxng.ready.clear()
    page = person()
    page.goto(f"/?q={QUERY}")
    expect(button(page, "Ask")).to_be_visible()
    searxng.ready.set()
    found = page.get_by_role("region", name="From the web").get_by_role("listitem")
    expect(found).to_have_count(10)
    expect(found.first).to_contain_text("Result 0")
    expect(found.locator("img, b")).to_have_count(0)
    audit(page)


def test_a_failing_provider_leaves_a_link_to_the_web(person, outside):
    outside["searxng"].replies(500)
    page = person()
    page.goto("/?q=history of the roman empire")
    expect(page.get_by_text("Web results did not come")).to_be_visible()
    expect(link(page, "Search the web")).to_be_visible()


def subscribe(page, town, outside, click):
    """Turns notifications on, and returns the way to hand the next push to the page's service worker."""
    at_service = Browser(outside["push"], town.http.get("/v1/status").json()["push_key"])
    script = f"({SUBSCRIBE_AT})({json.dumps(at_service.subscription)})"
    page.evaluate(script)
    page.add_init_script(script)
    with page.expect_response("**/v1/me/push"):
        click.click()
    registrations, devtools = [], page.context.new_cdp_session(page)
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")

    def is_ours(registration):
        return registration["scopeURL"] == f"{town.url}/"

    def deliver():
        message = json.dumps(eventually(lambda: at_service.notifications)[-1])
        (worker,) = page.context.service_workers
        target = eventually(lambda: page.evaluate("0") or [each for each in registrations if is_ours(each)])[0]
        worker.evaluate(AWAIT_SHOWING)
        push = {"origin": town.url, "registrationId": target["registrationId"], "data": message}
        devtools.send("ServiceWorker.deliverPushMessage", push)
        eventually(lambda: worker.evaluate("isShown"))
        return worker, eventually(lambda: worker.evaluate(SHOWN))

    return deliver


def test_a_notification_opens_its_question_and_its_buttons_answer(person, town, outside, place):
    page = join(person(PHONE, **standing_at(place)))
    deliver = subscribe(page, town, outside, button(page, "Notify me"))
    page.goto("/healthz")
    question = town.ask(place, f"Is {MARKUP} on?", choices=["Yes", "No"])
    worker, [(text, buttons)] = deliver()
    assert (question["text"] in text, buttons) == (True, ["Yes", "No"])
    worker.evaluate(TAP, "")
    expect(button(card(page, question), "Yes")).to_be_visible()

    eventually(lambda: not worker.evaluate(SHOWN))
    deliver()
    worker.evaluate(TAP, "1")
    assert town.question(question)["tally"] == [0, 1]


def test_notify_me_brings_the_answer_after_the_page_is_left(person, town, outside, place):
    question = town.ask(place)
    page = person(permissions=["notifications"])
    page.goto(f"/q/{question['id']}")
    deliver = subscribe(page, town, outside, button(page, "Notify me"))
    expect(button(page, "Notify me")).to_have_attribute("aria-pressed", "true")
    page.goto("/healthz")
    town.answer(question, choice=0)
    worker, [(_, buttons)] = deliver()
    assert buttons == []
    worker.evaluate(TAP, "")
    expect(card(page, question).locator(".verdict")).to_contain_text("Yes")
