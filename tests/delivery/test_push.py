import httpx
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.delivery.push import Push, Subscription
from closeup.domain import HOUR, MINUTE, Invalid, Site
from closeup.settings import Settings
from closeup.store import devices, questions, recipients
from tests.support.standins import Browser

on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)  # where the database makes no difference


async def test_an_invitation_arrives_signed_encrypted_and_with_its_buttons(office, service):
    browser, question = await office.browser("kim", service), await office.ask()
    await office.invite(question, "kim")
    await office.deliver(after_s=10 * MINUTE)
    await office.deliver(after_s=10 * MINUTE)
    assert browser.notifications == [
        {
            "kind": "invitation",
            "question_id": question.id,
            "title": "The Deck",
            "body": "Is the queue long?",
            "choices": ["Yes", "No"],
            "url": f"/app/q/{question.id}",
        }
    ]
    assert int(browser.requests[0].headers["ttl"]) == pytest.approx(50 * MINUTE, abs=1)
    assert question.id not in repr(browser.requests)


@on_sqlite
async def test_a_regular_is_asked_whether_they_are_there_and_gets_no_buttons(office, service):
    browser = await office.browser("kim", service)
    await office.invite(await office.ask(), "kim", basis="usual")
    await office.deliver()
    [shown] = browser.notifications
    assert (shown["title"], shown["choices"]) == ("Are you at The Deck now?", [])


@on_sqlite
async def test_the_longest_question_still_fits_a_push(office, service):
    browser = await office.browser("kim", service)
    question = await office.ask("🍜" * 1000, ("🍜" * 200,) * 5, Site(1, 2, 20, "id", "🍜" * 500))
    await office.invite(question, "kim")
    await office.deliver()
    assert browser.notifications[0]["body"].endswith("🍜…")


async def test_the_first_answer_is_pushed_at_once_and_those_close_behind_it_come_as_one(office, service):
    asker, watcher = await office.browser("kim", service), await office.browser("lee", service)
    question = await office.ask()
    await office.follow(question, "kim")
    await office.follow(question, "lee", notify=False)
    for choice, text in ((0, None), (1, None), (0, "Out of the door")):
        await office.answer(question, choice, text)
        await office.deliver(after_s=5)
    await office.deliver(after_s=MINUTE)
    await office.deliver(after_s=2 * MINUTE)
    assert [shown["body"] for shown in asker.notifications] == [
        "Yes (1 answer)",
        "Yes (2 of 3 answers)\n“Out of the door”",
    ]
    assert watcher.notifications == []


async def test_a_follower_is_pushed_the_answers_of_others_but_not_their_own(office, service):
    browser, question = await office.browser("kim", service), await office.ask(choices=())
    await office.follow(question, "kim")
    for author in "kim", "lee":
        await office.answer(question, text=f"From {author}", by=author)
        await office.deliver(after_s=5)
    assert [shown["body"] for shown in browser.notifications] == ["“From lee”"]


@on_sqlite
async def test_an_answer_from_elsewhere_is_marked(office, service):
    browser, question = await office.browser("kim", service), await office.ask()
    await office.follow(question, "kim")
    await office.answer(question, 1, "Never is", basis=None)
    await office.deliver()
    assert browser.notifications[0]["body"] == "No (1 answer, not on site)\nNot on site: “Never is”"


async def test_what_has_stopped_being_true_or_wanted_is_never_pushed(office, service):
    for device in ("withdrawn", "erased", "unsubscribed", "dismissed", "late"):
        await office.browser(device, service)
    question = await office.ask()
    await office.invite(question, "withdrawn", "erased", "unsubscribed")
    await office.follow(question, "dismissed")
    await office.answer(question, 0)
    await office.withdraw(question, "withdrawn")
    await office.database.write(devices.erase, "erased")
    await office.database.write(questions.unfollow, question.id, "dismissed")
    await office.courier.push.unsubscribe("unsubscribed")
    await office.deliver()
    await office.invite(question, "late")
    await office.deliver(after_s=HOUR)
    assert service.heard == []


async def test_a_browser_that_changes_hands_gets_nothing_meant_for_its_last_owner(office, service):
    browser = await office.browser("kim", service)
    await office.invite(await office.ask(), "kim")
    await office.database.write(devices.ensure, ["lee"])
    await office.courier.push.subscribe("lee", msgspec.convert(browser.subscription, Subscription), office.now)
    await office.deliver()
    assert service.heard == []


async def test_a_device_keeps_its_five_newest_browsers_and_can_drop_one(office, service):
    browsers = [await office.browser("kim", service) for _ in range(6)]
    await office.courier.push.unsubscribe("kim", browsers[3].subscription["endpoint"])
    await office.invite(await office.ask(), "kim")
    await office.deliver()
    assert [len(browser.notifications) for browser in browsers] == [0, 1, 1, 0, 1, 1]


async def test_a_dead_subscription_is_dropped(office, service):
    await office.browser("kim", service)
    service.replies(410)
    await office.invite(await office.ask(), "kim")
    await office.deliver()
    assert await office.database.read(recipients.of_devices, ["kim"]) == []


@on_sqlite
async def test_a_redirect_is_not_followed_nor_tried_again(office, service, other_service):
    await office.browser("kim", service)
    service.replies(307, location=other_service.url)
    await office.invite(await office.ask(), "kim")
    await office.deliver()
    await office.deliver(after_s=10 * MINUTE)
    assert (len(service.heard), other_service.heard) == (1, [])


@on_sqlite
async def test_a_host_that_the_operator_no_longer_lists_hears_nothing(office, service):
    await office.browser("kim", service)
    await office.invite(await office.ask(), "kim")
    await office.deliver(courier=office.new_courier(push_hosts=""))
    assert service.heard == []


async def test_every_process_signs_with_the_same_key(office):
    assert await office.new_courier().push_key() == await office.new_courier().push_key()


@pytest.mark.parametrize(
    ("url", "known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a", True),
        ("https://FCM.googleapis.com:443/wp/a", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://wns2-sg2p.notify.windows.com/w/?token=a", True),
        ("https://web.push.apple.com/a", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://storage.googleapis.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://web.push.apple.com.example.org/a", False),
        ("https://example.org/.push.apple.com", False),
        ("https://127.0.0.1/a", False),
    ],
)
def test_only_the_browsers_own_push_services_are_known(url, known):
    assert Push(None, Settings()).knows(httpx.URL(url)) == known


@given(p256dh=st.from_regex(r"[A-Za-z0-9_+/-]{1,90}=*", fullmatch=True))
async def test_a_key_that_is_no_point_of_the_curve_is_refused(p256dh):
    sent = {"endpoint": "https://push.example.org/a", "keys": {"p256dh": p256dh, "auth": "A" * 22}}
    push = Push(None, Settings(push_hosts="https://push.example.org"))
    with pytest.raises(Invalid, match="keys are not"):
        await push.subscribe("kim", msgspec.convert(sent, Subscription), 0)


async def test_an_unknown_host_is_refused_with_the_setting_that_admits_it(service):
    with pytest.raises(Invalid, match="CLOSEUP_PUSH_HOSTS"):
        await Push(None, Settings()).subscribe(
            "kim", msgspec.convert(Browser(service, "").subscription, Subscription), 0
        )
