import csv

import pytest

from closeup.places import Places
from closeup.places.importing import import_files
from closeup.places.readers.files import read_file
from closeup.places.readers.findings import Layout
from closeup.settings import Settings
from closeup.store.database import open_database

COLUMNS = ("name", "lat", "lon", "category", "address", "floor", "other_names", "id", "status")


@pytest.fixture
def table(tmp_path):
    """Writes rows of (name, lat, lon, category, address, …), or dicts, as a CSV file."""

    def write(rows, name="places.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(row if isinstance(row, dict) else dict(zip(COLUMNS, row, strict=False)) for row in rows)
        return tmp_path / name

    return write


@pytest.fixture
async def indexed(tmp_path, table):
    """`await indexed(rows, more_rows)`: the places of as many sources."""
    async with open_database(Settings(data=tmp_path / "data")) as database:

        async def index(*sources):
            files = [table(rows, f"{number}.csv") for number, rows in enumerate(sources)]
            await import_files(database, tmp_path / "data", files, replace=True)
            return await Places.open(database, tmp_path / "data")

        yield index


@pytest.fixture
def read(tmp_path):
    """Everything that the readers find in some bytes or text."""

    def read(content, **layout):
        file = tmp_path / "download"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_file(file, Layout(**layout)))

    return read
