"""Asking the provider: once for each query, and never for long."""

import asyncio
import logging
from importlib.metadata import version

import httpx
import msgspec
from cachetools import TTLCache

from closeup.domain import MINUTE, Unavailable, one_line
from closeup.settings import Settings
from closeup.websearch.providers import PROVIDERS, Provider, ProviderFailed, WebResult, presentable

log = logging.getLogger(__name__)

WAIT_S = 4  # for the whole exchange; SearXNG gives its own engines 3
REPLY_BYTES = 2 * 1024 * 1024  # ten results take some tens of kilobytes
AT_ONCE = 64
REMEMBERED, REMEMBERED_S = 1000, 5 * MINUTE  # long enough for a reload or a shared search; about 5 MB when full


class WebSearch:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._provider = PROVIDERS[settings.web_search](settings) if settings.web_search != "off" else None
        self._client: httpx.AsyncClient | None = None
        self._found: TTLCache[str, list[WebResult]] = TTLCache(REMEMBERED, REMEMBERED_S)
        self._asking: dict[str, asyncio.Task[list[WebResult] | None]] = {}
        self._complaints: TTLCache[str, bool] = TTLCache(100, MINUTE)

    async def search(self, query: str) -> list[WebResult]:
        query = one_line(query)
        if self._provider is None or not any(map(str.isalnum, query)):
            return []
        key = query.lower()
        if key not in self._found and key not in self._asking and len(self._asking) < AT_ONCE:
            self._asking[key] = asyncio.create_task(self._ask(self._provider, query, key))
        # Shielded, since others may be waiting for the same reply.
        found = await asyncio.shield(self._asking[key]) if key in self._asking else self._found.get(key)
        if found is None:
            raise Unavailable("Web results cannot be had just now; try again shortly. Live results still work.")
        return found

    async def close(self) -> None:
        for task in self._asking.values():
            task.cancel()
        await asyncio.gather(*self._asking.values(), return_exceptions=True)
        if self._client:
            await self._client.aclose()

    async def _ask(self, provider: Provider, query: str, key: str) -> list[WebResult] | None:
        try:
            async with asyncio.timeout(WAIT_S):
                found = self._found[key] = presentable(provider.read(await self._fetch(provider, query)))
            return found
        except ProviderFailed as error:
            self._complain(str(error))
        except (TimeoutError, httpx.HTTPError) as error:
            self._complain(f"it did not reply ({type(error).__name__})")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            self._complain("its reply is not the JSON expected; check CLOSEUP_WEB_SEARCH_URL")
        finally:
            del self._asking[key]
        return None

    async def _fetch(self, provider: Provider, query: str) -> bytes:
        if self._client is None:
            contact = self._settings.contact or self._settings.public_url or "a self-hosted live search engine"
            agent = f"CloseUp/{version('closeup')} ({contact})".encode()
            self._client = httpx.AsyncClient(headers={b"user-agent": agent, b"accept": b"application/json"})
        request = self._client.stream("GET", provider.url, params=provider.parameters(query), headers=provider.headers)
        self._client.cookies.clear()  # they would tie one person's query to the next one's
        async with request as response:
            if not response.is_success:
                advice = provider.advice.get(response.status_code, "check it and CLOSEUP_WEB_SEARCH_URL")
                raise ProviderFailed(f"it replied {response.status_code}; {advice}")
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > REPLY_BYTES:
                    raise ProviderFailed("its reply is too large")
        return bytes(body)

    def _complain(self, why: str) -> None:
        if why not in self._complaints:
            self._complaints[why] = True
            log.warning("No web results from %s: %s", self._settings.web_search, why)
