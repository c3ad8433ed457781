"""Ordinary web results."""

from msgspec import Struct

from closeup.api.endpoints import Operations
from closeup.api.limits import Rate
from closeup.api.search import Query
from closeup.domain import MINUTE
from closeup.services import Services
from closeup.websearch import WebResult

operations = Operations()

WEB_SEARCHES = Rate("web searches from one address", 300, MINUTE)  # each may cost the operator money


class WebQuery(Struct, frozen=True):
    q: Query


class WebResults(Struct, frozen=True):
    results: list[WebResult]


@operations.route("GET", "/v1/web", rate=WEB_SEARCHES)
async def search_web(services: Services, query: WebQuery) -> WebResults:
    """Get the top ten from the operator's web search provider: none if there is none, and 503 if it fails."""
    return WebResults(await services.web.search(query.q))
