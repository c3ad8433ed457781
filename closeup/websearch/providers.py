"""How each provider is asked, and how its reply is read. Nothing here touches the network."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from itertools import islice
from typing import Any, Protocol
from urllib.parse import quote

import httpx
import msgspec
from msgspec import Struct

from closeup.domain import Invalid, one_line
from closeup.settings import Settings

RESULTS = 10
TITLE_CHARACTERS, SNIPPET_CHARACTERS, URL_CHARACTERS = 200, 400, 2000  # more than a result has room for on a page
MARKUP_CHARACTERS = 4000  # a full snippet with every word highlighted


class WebResult(Struct, frozen=True):
    """Plain text, and an http or https address."""

    title: str
    url: str
    snippet: str


class ProviderFailed(Exception):
    """The message is for the operator's log, so it never holds the query."""


class _Hit(Struct):
    title: str | None = None
    url: str | None = None
    content: str | None = None  # each provider has its own name for the snippet
    description: str | None = None
    snippet: str | None = None


class _Hits(Struct):
    results: list[_Hit] = []


class _SearxngReply(Struct):
    results: list[_Hit]
    unresponsive_engines: list[Any] = []


class _BraveReply(Struct):
    web: _Hits | None = None


class _WikiHits(Struct):
    search: list[_Hit]


class _WikiReply(Struct):
    query: _WikiHits | None = None
    error: dict[str, Any] = {}


class Provider(Protocol):
    url: httpx.URL
    headers: dict[str, str]
    advice: dict[int, str]  # for the statuses that the operator can do something about

    def parameters(self, query: str) -> dict[str, str]: ...

    def read(self, body: bytes) -> Iterable[WebResult]: ...


class Searxng:
    def __init__(self, settings: Settings) -> None:
        if not settings.web_search_url:
            raise Invalid("CLOSEUP_WEB_SEARCH=searxng needs your SearXNG's address in CLOSEUP_WEB_SEARCH_URL.")
        given = _address(settings.web_search_url)
        self.url = given.copy_with(path=given.path.rstrip("/").removesuffix("/search") + "/search")
        self.headers: dict[str, str] = {}
        self.advice = {403: "add json to its search.formats", 429: "let this server past its limiter"}

    def parameters(self, query: str) -> dict[str, str]:
        # A word that begins with one of these would pick an engine, a language or a time-out, or redirect.
        return {"q": one_line(re.sub(r"(?<!\S)[!:<]+", "", query)), "format": "json", "safesearch": "1"}

    def read(self, body: bytes) -> Iterable[WebResult]:
        reply = msgspec.json.decode(body, type=_SearxngReply)
        if reply.unresponsive_engines and not reply.results:
            raise ProviderFailed("its engines did not respond")
        return (WebResult(hit.title or "", hit.url or "", hit.content or "") for hit in reply.results)


class Brave:
    MOST_WORDS = 50

    def __init__(self, settings: Settings) -> None:
        if not settings.web_search_key:
            raise Invalid("CLOSEUP_WEB_SEARCH=brave needs your API key in CLOSEUP_WEB_SEARCH_KEY.")
        self.url = _address(settings.web_search_url or "https://api.search.brave.com").join("/res/v1/web/search")
        self.headers = {"x-subscription-token": settings.web_search_key}
        self.advice = {422: "check CLOSEUP_WEB_SEARCH_KEY", 429: "the plan's rate is used up"}

    def parameters(self, query: str) -> dict[str, str]:
        return {"q": " ".join(query.split()[: self.MOST_WORDS]), "count": str(RESULTS), "text_decorations": "false"}

    def read(self, body: bytes) -> Iterable[WebResult]:
        hits = (msgspec.json.decode(body, type=_BraveReply).web or _Hits()).results
        return (WebResult(hit.title or "", hit.url or "", text_of(hit.description or "")) for hit in hits)


class Wikipedia:
    def __init__(self, settings: Settings) -> None:
        self.url = _address(settings.web_search_url or "https://en.wikipedia.org").join("/w/api.php")
        self.headers: dict[str, str] = {}
        self.advice = dict.fromkeys((403, 429), "set CLOSEUP_CONTACT, which Wikimedia asks for")

    def parameters(self, query: str) -> dict[str, str]:
        # Its operators, such as insource:/…/, a leading minus and wildcards, would change what a typed query means.
        words = one_line(re.sub(r'[:*?~"\\/]|(?<![^\s:*?~"\\/])[!-]+', " ", query))
        return {"srsearch": words, "action": "query", "list": "search", "srlimit": str(RESULTS), "format": "json"}

    def read(self, body: bytes) -> Iterable[WebResult]:
        reply = msgspec.json.decode(body, type=_WikiReply)
        if reply.query is None:
            raise ProviderFailed(f"it reported {str(reply.error.get('code'))[:50]!r}")
        articles = f"{self.url.scheme}://{self.url.netloc.decode()}/wiki/"
        return (
            WebResult(hit.title, articles + quote(hit.title.replace(" ", "_")), text_of(hit.snippet or ""))
            for hit in reply.query.search
            if hit.title
        )


PROVIDERS: dict[str, type[Searxng | Brave | Wikipedia]] = {"searxng": Searxng, "brave": Brave, "wikipedia": Wikipedia}


def presentable(results: Iterable[WebResult]) -> list[WebResult]:
    """The first ten that are safe to link to, each once."""

    def sound() -> Iterator[WebResult]:
        seen = set()
        for result in results:
            if (url := _link(result.url)) and url not in seen:
                seen.add(url)
                title = one_line(result.title) or url
                yield WebResult(title[:TITLE_CHARACTERS], url, one_line(result.snippet)[:SNIPPET_CHARACTERS])

    return list(islice(sound(), RESULTS))


class _Text(HTMLParser):
    text = ""

    def handle_data(self, data: str) -> None:
        self.text += data


def text_of(markup: str) -> str:
    parser = _Text()
    with suppress(AssertionError):  # how it refuses a malformed <![…]> section; the text before that stands
        parser.feed(markup[:MARKUP_CHARACTERS])
        parser.close()
    return parser.text


def _link(text: str) -> str | None:
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and not url.userinfo and len(text) <= URL_CHARACTERS:
            return str(url)
    return None


def _address(setting: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        if (url := httpx.URL(setting.strip())).host:
            return url
    raise Invalid("CLOSEUP_WEB_SEARCH_URL is not an address; write it like https://search.example.org.")
