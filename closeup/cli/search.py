"""`closeup search`."""

from typing import TYPE_CHECKING

import click

from closeup.domain import Invalid, Point, one_line

if TYPE_CHECKING:
    from closeup.search import SearchResult


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--near", metavar="LAT,LON", help="Where you are: nearer places come first, and 'here' means there.")
@click.option("--json", "as_json", is_flag=True, help="Print what GET /v1/search gives.")
def search(words: tuple[str, ...], near: str | None, as_json: bool) -> None:
    """Show the question and the places for a query. No server is needed.

    \b
    Example:
      closeup search "maxwell food centre queue now"
    """
    import asyncio

    import msgspec

    result = asyncio.run(_search(" ".join(words), Point.parse(near, "--near") if near else None))
    click.echo(msgspec.json.encode(result) if as_json else "\n".join(_lines(result)))


async def _search(query: str, near: Point | None) -> "SearchResult":
    import time

    from closeup.search import LONGEST_QUERY
    from closeup.services import open_services
    from closeup.settings import Settings

    if len(query) > LONGEST_QUERY:
        raise Invalid(f"The query has {len(query):,} characters and the limit is {LONGEST_QUERY}; shorten it.")
    async with open_services(Settings.read()) as services:
        return await services.search.run(query.encode(errors="replace").decode(), time.time(), near)


def _lines(result: "SearchResult") -> list[str]:
    from closeup.cli.ask import summary

    if suggestion := result.suggestion:
        lines = [click.style(suggestion.text, bold=True), f"  Answers: {' / '.join(suggestion.choices) or 'free text'}"]
        lines += [f"  Or: {other.text}" for other in suggestion.alternatives]
    else:
        lines = ["This is not a question about a place right now."]
    lines += [f"  Fresh answer: {summary(question)}" for question in result.answered]
    for number, place in enumerate(result.places, 1):
        distance = None if place.distance is None else f"{place.distance:,.0f} m"
        lines.append(one_line(f"{number}. " + " · ".join(filter(None, [place.name, place.address, distance]))))
    if result.place_text and not result.places:
        lines.append(f"No place matches {result.place_text!r}; `closeup places import` adds places.")
    return lines
