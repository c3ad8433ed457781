"""Parquet and GeoParquet, among them Overture's and Foursquare's places."""

import json
from collections.abc import Iterator
from pathlib import Path

from closeup.domain import Invalid
from closeup.places.readers.findings import Finding, Layout, need
from closeup.places.readers.rows import flattened, read_rows

BATCH = 4096
# Most of the bytes of Overture's and Foursquare's files, and of no use here.
UNREAD = frozenset({"bbox", "sources", "websites", "socials", "emails", "phones", "theme", "placemaker_url"})


def read_parquet(path: Path, layout: Layout) -> Iterator[Finding]:
    need("pyarrow", "Reading Parquet")
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            schema = file.schema_arrow
            geo = json.loads((schema.metadata or {}).get(b"geo", "{}"))
            shape = geo.get("primary_column", "geometry")
            layout = layout._replace(crs=layout.crs or _crs(geo.get("columns", {}).get(shape, {}).get("crs")))
            unread = UNREAD | ({"type"} if "theme" in schema.names else set())
            columns = [name for name in schema.names if name not in unread]
            names = ["geometry" if name == shape else name for name in columns]
            # As text, since Python's datetime holds neither nanoseconds nor every year.
            stored = (schema.field(name).type for name in columns)
            kinds = (pyarrow.string() if pyarrow.types.is_temporal(kind) else kind for kind in stored)
            wanted = pyarrow.schema(zip(names, kinds, strict=True))
            batches = (batch.rename_columns(names).cast(wanted) for batch in file.iter_batches(BATCH, columns=columns))
            rows = (flattened(row) for batch in batches for row in batch.to_pylist())
            yield from read_rows(enumerate(rows, 1), layout, "row")
    except (pyarrow.ArrowException, OSError, LookupError, ValueError) as error:
        raise Invalid(f"it cannot be read as Parquet ({str(error).splitlines()[0]}); download it again.") from None


def _crs(described: object) -> str | None:
    """GeoParquet describes its coordinate system in PROJJSON, which mostly carries a code too."""
    match described:
        case {"id": {"authority": authority, "code": code}}:
            return f"{authority}:{code}"
        case dict():
            return json.dumps(described)
        case _:
            return described if isinstance(described, str) else None
