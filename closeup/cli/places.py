"""`closeup places`: bring places in, and manage where they came from."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from closeup.cli.running import with_database

if TYPE_CHECKING:
    from closeup.places.importing import Progress
    from closeup.places.revision import Report
    from closeup.settings import Settings
    from closeup.store.database import Database

T = TypeVar("T")


@click.group()
def places() -> None:
    """Import places, and list or remove their sources."""


@places.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name-column", metavar="COLUMN", help="The column of names, where the file does not make it plain.")
@click.option("--lat-column", metavar="COLUMN", help="The column of latitudes, or of northings with --crs.")
@click.option("--lon-column", metavar="COLUMN", help="The column of longitudes, or of eastings with --crs.")
@click.option("--category-column", metavar="COLUMN", help="The column that says what kind of place each is.")
@click.option("--address-column", metavar="COLUMN", help="The column of addresses.")
@click.option("--crs", metavar="CODE", help="The coordinate system, such as EPSG:27700, if not WGS 84 degrees.")
@click.option(
    "--swap/--no-swap", default=None, help="Latitude and longitude are swapped, or are right though they seem so."
)
@click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1250, if accents come out wrong.")
@click.option("--source", metavar="NAME", help="The source that the files make up; by default each is its own.")
@click.option("--attribution", metavar="TEXT", help="The credit that the map shows for this data.")
@click.option("--replace", is_flag=True, help="Also drop the source's places that are no longer in the file.")
def import_(files: tuple[Path, ...], source: str | None, attribution: str | None, replace: bool, **layout: Any) -> None:
    """Add or update places from files, also beside a running server.

    Reads CSV, Excel, JSON, GeoJSON, KML, GeoParquet and OpenStreetMap (PBF, XML, Overpass JSON), packed or not.
    If any file fails, nothing changes.
    """
    from closeup.places.importing import import_files
    from closeup.places.readers.findings import Layout

    with _progress() as progress:
        reports = _run(
            lambda database, settings: import_files(
                database,
                settings.data,
                files,
                Layout(**layout),
                source=source,
                attribution=attribution,
                replace=replace,
                progress=progress,
            )
        )
    _tell(reports)


# Unknown options pass as the argument, because a box west of Greenwich starts with a minus sign.
@places.command(context_settings={"ignore_unknown_options": True})
@click.argument("area")
def fetch(area: str) -> None:
    """Import an area's places from OpenStreetMap, or bring them up to date.

    AREA is a town's name, such as Vaduz, or a box: WEST,SOUTH,EAST,NORTH in degrees.
    """
    from closeup.places import importing, overpass

    with _progress() as progress:
        reports = _run(
            lambda database, settings: importing.import_sources(
                database,
                settings.data,
                {overpass.source_name(area): overpass.fetch(area, settings.overpass_url)},
                replace=True,
                progress=progress,
            )
        )
    _tell(reports)


@places.command("list")
def list_() -> None:
    """List the sources that places came from."""
    from closeup.store.places import list_sources

    sources = _run(lambda database, _: database.read(list_sources))
    width = max((len(source.name) for source in sources), default=0)
    for source in sources:
        when = datetime.fromtimestamp(source.updated_at, UTC).astimezone()
        click.echo(f"{source.name:{width}}  {source.count:>9,}  {when:%Y-%m-%d %H:%M}  {source.attribution}".rstrip())
    if not sources:
        click.echo(
            "No places yet; add some with `closeup places import FILE` or `closeup places fetch TOWN`.", err=True
        )


@places.command()
@click.argument("source")
def remove(source: str) -> None:
    """Remove a source and its places. Questions keep theirs."""
    from closeup.places.importing import remove_source

    removed = _run(lambda database, settings: remove_source(database, settings.data, source))
    click.echo(f"{removed.name}: {removed.count:,} removed.")


def _run(work: "Callable[[Database, Settings], Awaitable[T]]") -> T:
    from closeup.settings import Settings

    return with_database(lambda database: work(database, Settings.read()))


@contextmanager
def _progress() -> "Iterator[Progress]":
    from tqdm import tqdm

    with tqdm(desc="Reading and indexing", unit=" places", leave=False, disable=None) as bar:
        yield bar.update


def _tell(reports: "list[Report]") -> None:
    for report in reports:
        counts = {"added": report.added, "updated": report.updated, "unchanged": report.unchanged}
        counts |= {"removed": report.removed} if report.removed else {}
        counts["skipped"] = report.skipped.total()
        click.echo(f"{report.source}: {', '.join(f'{count:,} {what}' for what, count in counts.items())}.")
        for reason in report.reasons():
            click.echo(f"  Skipped {reason}")
        for remark in report.remarks:
            click.echo(f"  {remark}")
        if report.kept:
            click.echo(f"  Kept {report.kept:,} from before that the file no longer has; --replace drops them.")
