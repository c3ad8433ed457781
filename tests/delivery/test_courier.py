import asyncio

import pytest
from sqlalchemy import func, select

from closeup.bus import QuestionSaved
from closeup.delivery import courier, notices, post
from closeup.domain import HOUR, MINUTE, Invitation
from closeup.store import outbox


async def test_a_failure_is_tried_again_but_not_before_the_service_asks(office, service):
    browser = await office.browser("kim", service)
    await office.invite(await office.ask(), "kim")
    service.replies(None)
    await office.deliver()
    service.replies(429, retry_after=120)
    await office.deliver(after_s=5)
    service.replies(201)
    await office.deliver(after_s=110)
    assert len(browser.requests) == 2
    await office.deliver(after_s=20)
    await office.deliver(after_s=10 * MINUTE)
    assert len(browser.notifications) == 3


async def test_a_service_that_never_replies_is_given_up_on_and_tried_again(office, service, monkeypatch):
    monkeypatch.setattr(post, "REPLY_WAIT_S", 0.05)
    await office.browser("kim", service)
    await office.invite(await office.ask(), "kim")
    service.ready.clear()
    await office.deliver()
    assert len(await office.courier.dispatch(office.now + 10)) == 1


async def test_processes_that_look_at_once_send_each_message_once(office, service):
    people = [f"person {number}" for number in range(10)]
    browsers = [await office.browser(device, service) for device in people]
    await office.invite(await office.ask(), *people)
    await asyncio.gather(*(office.deliver(courier=office.new_courier()) for _ in range(4)))
    assert [len(browser.notifications) for browser in browsers] == [1] * 10


async def test_what_a_dead_process_had_claimed_is_sent_when_its_lease_ends(office, service):
    browser, doomed = await office.browser("kim", service), office.new_courier()
    await office.invite(await office.ask(), "kim")
    await doomed.dispatch(office.now)
    await doomed.close()
    await office.deliver(after_s=courier.LEASE_S - 1)
    assert browser.notifications == []
    await office.deliver(after_s=2)
    assert len(browser.notifications) == 1


async def test_an_answer_given_while_the_last_is_on_its_way_is_not_lost(office, service):
    browser, question = await office.browser("kim", service), await office.ask(choices=())
    await office.follow(question, "kim")
    await office.answer(question, text="Short")
    service.ready.clear()
    under_way = await office.courier.dispatch(office.now)
    await office.answer(question, text="Long now")
    service.ready.set()
    await asyncio.gather(*under_way)
    await office.deliver(after_s=2 * MINUTE)
    assert [shown["body"] for shown in browser.notifications] == ["“Short”", "“Long now”"]


async def test_a_stalled_server_fills_only_its_own_lane(office, service, other_service, monkeypatch):
    monkeypatch.setattr(courier, "AT_ONCE", 4)
    monkeypatch.setattr(courier, "LANE_WIDTH", 2)
    stalled, question = [f"person {number}" for number in range(6)], await office.ask()
    for device in stalled:
        await office.browser(device, service)
    browser = await office.browser("kim", other_service)
    service.ready.clear()
    await office.invite(question, *stalled)
    running = asyncio.create_task(office.courier.run())
    await office.until(lambda: len(service.heard) == 2)
    await office.invite(question, "kim")
    office.bus.publish(QuestionSaved(question))
    await office.until(lambda: browser.notifications)
    assert len(service.heard) == 2
    service.ready.set()
    await office.until(lambda: len(service.heard) == 6)
    running.cancel()
    await asyncio.wait([running])


async def test_the_outbox_forgets_an_hour_after_the_question_closes(office, service):
    await office.browser("kim", service)
    await office.invite(await office.ask(), "kim")
    await office.deliver()
    await office.database.write(outbox.remove_expired, office.now + 2 * HOUR + 1)
    assert await office.database.read(lambda connection: connection.scalar(select(func.count(outbox.outbox.c.id)))) == 0


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
async def test_with_nobody_to_tell_each_notice_is_one_query(office):
    question, statements = await office.ask(), []

    def tell(connection):
        connection.connection.driver_connection.set_trace_callback(statements.append)
        notices.invited(connection, question, [Invitation("kim", "fix", 0, 1)], 0)
        notices.withdrawn(connection, question, ["kim"], 0)
        notices.withdrawn(connection, question, [], 0)
        notices.answered(connection, question, 0)
        connection.connection.driver_connection.set_trace_callback(None)

    await office.database.write(tell)
    assert len(statements) == 3


@pytest.mark.parametrize(
    ("status", "of_push", "of_webhook"),
    [
        (204, "delivered", "delivered"),
        (302, "refused", "retry"),
        (403, "refused", "retry"),
        (404, "gone", "retry"),
        (410, "gone", "gone"),
        (413, "refused", "retry"),
        (429, "retry", "retry"),
        (503, "retry", "retry"),
        (None, "retry", "retry"),
    ],
)
def test_a_status_means_what_each_protocol_says(status, of_push, of_webhook):
    assert (courier.fate("push", status), courier.fate("webhook", status)) == (of_push, of_webhook)


def test_retries_slow_down_to_one_in_five_minutes():
    assert courier.pause_s(1) <= 2 < 16 <= courier.pause_s(5) <= 32 < 150 <= courier.pause_s(10_000) <= 300
