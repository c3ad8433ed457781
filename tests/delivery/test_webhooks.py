import pytest
from standardwebhooks import Webhook

from closeup.domain import MINUTE, Invalid, NotFound
from closeup.store import devices


async def hooked(office, service, name="app"):
    """A new key's id, and a function that gives the events its server has heard, verified."""
    key = await office.key(name)
    verifier = Webhook((await office.courier.webhooks.save(key, f"{service.url}/hook?from=closeup")).secret)
    return key, lambda: [verifier.verify(heard.body, heard.headers) for heard in service.heard]


async def test_a_key_hears_of_its_own_users_under_its_own_ids(office, service, other_service):
    (key, events), (_, others_events) = await hooked(office, service), await hooked(office, other_service, "other")
    question = await office.ask()
    await office.follow(question, f"{key}:asker", notify=False)
    await office.invite(question, f"{key}:user:7 ü", "stranger")
    await office.deliver()
    await office.answer(question, 0)
    await office.deliver()
    await office.withdraw(question, f"{key}:user:7 ü", "stranger")
    await office.deliver()
    assert [(event["type"], event["data"]["device"], event["data"]["question"]["tally"]) for event in events()] == [
        ("invitation.created", "user:7 ü", [0, 0]),
        ("question.answered", "asker", [1, 0]),
        ("invitation.withdrawn", "user:7 ü", [1, 0]),
    ]
    assert service.heard[0].query == {"from": "closeup"}
    assert others_events() == []


async def test_a_retry_keeps_its_id_and_further_news_gets_another(office, service):
    (key, events), question = await hooked(office, service), await office.ask()
    await office.follow(question, f"{key}:asker")
    await office.answer(question, 0)
    service.replies(500)
    await office.deliver()
    service.replies(200)
    await office.deliver(after_s=MINUTE)
    await office.answer(question, 0)
    await office.deliver(after_s=MINUTE)
    first, again, further = (heard.headers["webhook-id"] for heard in service.heard)
    assert first == again != further
    assert events()[-1]["data"]["question"]["tally"] == [2, 0]


async def test_moving_keeps_the_secret_and_gone_removes_the_webhook(office, service, other_service):
    key, webhooks = await office.key(), office.courier.webhooks
    before, after = await webhooks.save(key, other_service.url), await webhooks.save(key, service.url)
    assert before.secret == after.secret
    service.replies(410)
    await office.invite(await office.ask(), f"{key}:kim")
    await office.deliver()
    with pytest.raises(NotFound):
        await webhooks.get(key)


async def test_a_revoked_keys_webhook_stays_silent_when_the_key_is_made_anew(office, service):
    (key, events), question = await hooked(office, service), await office.ask()
    await office.invite(question, f"{key}:kim")
    await office.database.write(devices.revoke_key, "app")
    assert await office.key("app") == key
    await office.invite(question, f"{key}:lee")
    await office.deliver()
    assert events() == []


async def test_an_internal_address_is_refused_when_set_and_again_when_connecting(office, service):
    (key, events), strict = await hooked(office, service), office.new_courier(webhook_networks="")
    for origin in ("http://127.0.0.1", "https://127.0.0.1", "https://localhost"):
        with pytest.raises(Invalid, match="CLOSEUP_WEBHOOK_NETWORKS"):
            await strict.webhooks.save(key, f"{origin}:{service.server_port}")
    await office.invite(await office.ask(), f"{key}:kim")
    await office.deliver(courier=strict)
    assert events() == []
    await office.deliver(after_s=MINUTE)
    assert len(events()) == 1
