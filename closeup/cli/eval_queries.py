"""`closeup eval queries`: score the reading of searches on a file."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from closeup.cli.options import FILE, NEW_FILE, write_lines
from closeup.cli.train_queries import train_understanding

if TYPE_CHECKING:
    from closeup.search import SearchResult
    from closeup.settings import Settings


@click.command()
@click.argument("file", type=FILE)
@click.option("--train", "own", multiple=True, type=FILE, help="Train anew with these examples first, for this run.")
@click.option("--predictions", type=NEW_FILE, help="Write each query's search result here, one JSON object a line.")
@click.option("--show", is_flag=True, help="List the queries that were misread, and how.")
def queries(file: Path, own: tuple[Path, ...], predictions: Path | None, show: bool) -> None:
    """Score how searches are turned into questions.

    FILE is JSON Lines, plain or gzipped, with a `query` on each line. With the labels `live`, `place`, `kind` and
    `must` the scores are printed; docs/understanding.md describes them.
    """
    import asyncio
    import tempfile

    import msgspec

    from closeup.settings import Settings
    from closeup.understanding import Reading
    from closeup.understanding.evaluation import missed_marks, read_cases, scores

    cases, settings = read_cases(file), Settings.read()
    with tempfile.TemporaryDirectory() as scratch:
        if own:
            settings = msgspec.structs.replace(settings, models=train_understanding(own, Path(scratch)).parent)
        results = asyncio.run(_search(settings, [case.query for case in cases]))
    if predictions:
        write_lines(predictions, results)
    readings = [
        Reading(r.live, r.confidence, r.place_text, r.here, r.suggestion.template if r.suggestion else None)
        for r in results
    ]
    for case, reading in zip(cases, readings, strict=True) if show else ():
        missed = missed_marks(case, reading) if case.live else []
        if case.live is not None and (faults := ["live"] if reading.live != case.live else missed):
            click.echo(f"{', '.join(faults)}: {case.query!r} gave {reading.place_text!r}, {reading.template!r}")
    click.echo(f"{len(cases):,} queries, {sum(reading.live for reading in readings):,} taken for live")
    for name, figure in scores(cases, readings).items():
        click.echo(f"{name:<28}{figure:6.1f}")


async def _search(settings: "Settings", queries: list[str]) -> "list[SearchResult]":
    import asyncio
    import time

    from closeup.services import open_services
    from closeup.understanding.service import BATCH

    results: list[SearchResult] = []
    async with open_services(settings) as services:
        for start in range(0, len(queries), BATCH):
            batch = queries[start : start + BATCH]
            results += await asyncio.gather(*(services.search.run(query, time.time()) for query in batch))
    return results
