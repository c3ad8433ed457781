"""`closeup archive`: fill the archive from an FAQ or a forum, and search it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from closeup.cli.options import FILE, progress
from closeup.cli.running import with_database
from closeup.domain import Invalid, one_line

if TYPE_CHECKING:
    from closeup.archive.shown import Related
    from closeup.store.database import Database


@click.group()
def archive() -> None:
    """Import and search past questions."""


@archive.command("import")
@click.argument("files", metavar="FILE…", type=FILE, nargs=-1, required=True)
@click.option("--source", help="The name that is shown with its questions; by default the file's.")
@click.option("--replace", is_flag=True, help="Also remove the source's questions that the file no longer has.")
@click.option("--question-column", help="The heading of the questions, if it is not question, subject or title.")
@click.option("--answer-column", help="The heading of the answers, if it is not answer, answers or comments.")
@click.option("--date-format", help="How dates are written, such as %d/%m/%Y.")
@click.option("--encoding", help="The file's encoding, such as cp1250, if accents come out wrong.")
def import_files(files: tuple[Path, ...], source: str | None, replace: bool, **layout: str | None) -> None:
    """Add or update questions and answers from CSV or JSON Lines, also beside a running server.

    Only the column question is needed. These are read too: body, answer, id, url, date, place_id and place.
    """
    from closeup.archive import importing, reading
    from closeup.archive.stored import Stored
    from closeup.settings import Settings

    sources: dict[str, dict[str, Stored]] = {}
    for file in files:
        contents = reading.read(file, reading.Layout(**layout))
        name = one_line(source or Path(file.name.removesuffix(".gz")).stem)
        held = sources.setdefault(name or "import", {})
        for question in contents.questions:
            if held.setdefault(question.id, question).title != question.title:
                raise Invalid(f"Two files give the id {question.id!r} to different questions; use a --source for each.")
            held[question.id].answers = list(dict.fromkeys(held[question.id].answers + question.answers))
        for remark in contents.remarks:
            click.echo(f"{file.name}: {remark}", err=True)

    async def store(database: "Database") -> None:
        for name, held in sources.items():
            models, questions = Settings.read().models, list(held.values())
            done = await importing.store(database, models, name, questions, only=replace, progress=progress)
            click.echo(f"{name}: " + ", ".join(f"{count:,} {outcome}" for outcome, count in done.items()))

    with_database(store)


@archive.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--place-id", help="Put this place's questions first.")
@click.option("--limit", type=click.IntRange(1, 100), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print what GET /v1/related gives.")
def search(words: tuple[str, ...], place_id: str | None, limit: int, as_json: bool) -> None:
    """Find related questions. QUERY is anything from two words to a page; - reads it from standard input."""
    from contextlib import aclosing

    import msgspec

    from closeup.archive.service import Archive
    from closeup.archive.texts import LONGEST_QUERY
    from closeup.bus import Bus
    from closeup.places import Places
    from closeup.questions.sites import known_place
    from closeup.settings import Settings

    query = (
        sys.stdin.buffer.read(4 * LONGEST_QUERY + 1).decode(errors="replace") if words == ("-",) else " ".join(words)
    )
    if len(query) > LONGEST_QUERY:
        raise Invalid(f"The query is over the limit of {LONGEST_QUERY:,} characters; shorten it.")

    async def look_up(database: "Database") -> list["Related"]:
        settings = Settings.read()
        place = known_place(await Places.open(database, settings.data), place_id) if place_id else None
        async with aclosing(Archive(database, Bus(), settings)) as past:
            await past.catch_up()
            return await past.related(query, place, limit)

    found = with_database(look_up)
    if as_json:
        click.echo(msgspec.json.encode({"related": found}))
    else:
        click.echo("\n".join(map(_described, found)) or "Nothing in the archive is related to this.")


@archive.command("list")
def list_sources() -> None:
    """Print how many questions each source has."""
    from closeup.store.archive import counts

    for source, count in with_database(lambda database: database.read(counts)).items():
        click.echo(f"{count:>9,}  {source or '(asked here)'}")


@archive.command()
@click.argument("source")
def remove(source: str) -> None:
    """Remove what was imported as SOURCE, with the labels given to it."""
    from closeup.archive.importing import remove_source

    click.echo(f"{source}: {with_database(lambda database: remove_source(database, source)):,} removed")


def _described(related: "Related") -> str:
    from textwrap import shorten

    when = f"{related.as_of:%Y-%m-%d}" if related.as_of else "undated"
    origin = " · ".join(filter(None, [related.place_name, related.source, when, related.url]))
    answers = (shorten(answer, 300, placeholder="…") for answer in filter(None, [related.verdict, *related.answers]))
    return "\n  ".join([click.style(related.text, bold=True), origin, *(f"- {answer}" for answer in answers)])
