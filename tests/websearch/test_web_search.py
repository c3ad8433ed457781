import asyncio
import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import Invalid, Unavailable
from closeup.settings import Settings
from closeup.websearch import WebResult, WebSearch, service
from closeup.websearch.providers import presentable, text_of
from tests.support.standins import StandIn

LAKSA = {"title": "Laksa", "url": "https://example.org/laksa", "content": "Use <b> for bold"}


@pytest.fixture
def provider():
    with StandIn() as provider:
        provider.replies(200, {"results": [LAKSA]}, set_cookie="visitor=1")
        yield provider


@pytest.fixture
async def web_from(provider, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    made = []

    def web_from(name, path=""):
        made.append(WebSearch(Settings(web_search=name, web_search_url=provider.url + path, web_search_key="key")))
        return made[-1]

    yield web_from
    for web in made:
        await web.close()


@pytest.mark.parametrize(("given", "asked"), [("", "/search"), ("/searx/", "/searx/search"), ("/search", "/search")])
async def test_searxng_gets_the_words_but_no_commands(web_from, provider, given, asked):
    found = await web_from("searxng", given).search("!!ddg :fr <3 laksa at 9:30 & more!")
    assert found == [WebResult("Laksa", "https://example.org/laksa", "Use <b> for bold")]
    [heard] = provider.heard
    assert (heard.path, heard.query["q"], heard.query["format"]) == (asked, "ddg fr 3 laksa at 9:30 & more!", "json")


async def test_brave_gets_its_key_and_at_most_fifty_words(web_from, provider):
    hit = {"title": "Laksa", "url": "https://example.org", "description": "It&#x27;s <strong>hot</strong>"}
    provider.replies(200, {"web": {"results": [hit]}})
    assert [result.snippet for result in await web_from("brave").search("a " * 80)] == ["It's hot"]
    [heard] = provider.heard
    assert (heard.path, heard.headers["x-subscription-token"]) == ("/res/v1/web/search", "key")
    assert len(heard.query["q"].split()) == 50


async def test_wikipedias_titles_become_links_and_its_markup_text(web_from, provider):
    hit = {"title": "Où est 50%?", "pageid": 1, "snippet": '<span class="searchmatch">Où</span> &amp; <i'}
    provider.replies(200, {"query": {"search": [hit]}})
    [found] = await web_from("wikipedia").search("insource:/-x/ -drive-in où?")
    assert found.url == f"{provider.url}/wiki/O%C3%B9_est_50%25%3F"
    assert found.snippet.startswith("Où &")
    assert provider.heard[0].query["srsearch"] == "insource x drive-in où"
    assert provider.heard[0].headers["user-agent"].startswith("CloseUp/")


@pytest.mark.parametrize(
    ("name", "reply"), [("searxng", {"results": []}), ("brave", {}), ("wikipedia", {"query": {"search": []}})]
)
async def test_finding_nothing_is_no_failure(web_from, provider, name, reply):
    provider.replies(200, reply)
    assert await web_from(name).search("laksa") == []


@pytest.mark.parametrize(
    ("name", "status", "reply", "logged"),
    [
        ("searxng", 403, b"", "search.formats"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["a", "timeout"]]}, "engines"),
        ("searxng", 200, b"<html>", "not the JSON"),
        ("searxng", 200, b'{"results": [{"title": "\xff"}]}', "not the JSON"),
        pytest.param("searxng", 200, b" " * 3_000_000, "too large", id="huge"),
        ("searxng", None, b"", "did not reply"),
        ("brave", 422, b"", "CLOSEUP_WEB_SEARCH_KEY"),
        ("wikipedia", 200, {"error": {"code": "maxlag", "info": "my secret"}}, "maxlag"),
    ],
)
async def test_a_failure_is_explained_once_and_without_the_query(
    web_from, provider, caplog, name, status, reply, logged
):
    provider.replies(status, reply)
    web = web_from(name)
    for _ in range(2):
        with pytest.raises(Unavailable):
            await web.search("my secret")
    [line] = caplog.messages
    assert logged in line
    assert "secret" not in line
    assert len(provider.heard) == 2


async def test_a_slow_provider_is_given_up_on_and_holds_only_so_many(web_from, provider, monkeypatch):
    monkeypatch.setattr(service, "WAIT_S", 0.3)
    monkeypatch.setattr(service, "AT_ONCE", 2)
    provider.ready.clear()
    outcomes = await asyncio.gather(*map(web_from("searxng").search, "abcde"), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [Unavailable] * 5
    assert len(provider.heard) <= 2


async def test_the_same_query_is_asked_once_even_if_its_first_asker_leaves(web_from, provider):
    web = web_from("searxng")
    leaving, staying = asyncio.create_task(web.search("laksa")), asyncio.create_task(web.search("Laksa "))
    await asyncio.sleep(0)
    leaving.cancel()
    assert await staying == await web.search("LAKSA") != []
    await web.search("rojak")
    assert [(heard.query["q"], heard.headers.get("cookie")) for heard in provider.heard] == [
        ("laksa", None),
        ("rojak", None),
    ]


async def test_nothing_is_asked_with_no_provider_or_no_words(web_from, provider):
    assert await web_from("off").search("laksa") == await web_from("searxng").search(" !? ") == provider.heard == []


@pytest.mark.parametrize(("name", "missing"), [("searxng", "SEARCH_URL"), ("brave", "SEARCH_KEY")])
def test_a_missing_setting_is_named_at_start(name, missing):
    with pytest.raises(Invalid, match=missing):
        WebSearch(Settings(web_search=name))


def test_only_web_links_are_shown_each_once_and_ten_at_most():
    unsafe = [
        "javascript:alert(1)",
        " JavaScript://example.org/%0a1",
        "data:text/html,a",
        "//example.org",
        "",
        "http://",
    ]
    links = [f"https://example.org/{number}" for number in range(12)]
    shown = presentable(WebResult("A\u202e\ntitle", url, "") for url in (*unsafe, links[0], *links))
    assert shown == [WebResult("A title", url, "") for url in links[:10]]


@given(st.text())
def test_escaped_text_comes_back_as_it_was(text):
    assert text_of(f"<b>{html.escape(text)}</b>") == text


@given(st.text("<>![]-&#;/ax1 ") | st.text(), st.text("htps:/@[]xn-.é\0"))
def test_any_markup_and_any_link_can_be_read(markup, link):
    for result in presentable([WebResult("", f"http{link}", text_of(markup)), WebResult("", f"http://{link}", "")]):
        assert result.url.startswith(("http://", "https://"))
