"""What each format of places costs to read, at two sizes. Each reader runs alone, in a process of its own."""

import csv
import io
import json
import subprocess
import sys
from itertools import chain

import osmium
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from bench.city import City
from tests.places.test_tables import workbook

SIZES = 20_000, 200_000
HEADINGS = "name", "lat", "lon", "category"
AREA_EVERY, SIDE = 10, 0.0003  # in maps, one place in ten is a square of some 30 m

# The peak is Linux's, which unlike getrusage's does not start from that of the parent.
READER = """
import pathlib, sys, time
from closeup.places.readers.files import read_file
from closeup.places.readers.findings import Layout
from closeup.store.places import Record
began = time.process_time()
count = sum(isinstance(each, Record) for each in read_file(pathlib.Path(sys.argv[1]), Layout()))
print(count, time.process_time() - began, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def outlined(places):
    """Each place with its corners, longitude first: one for a point, and a ring for an area."""
    for number, (name, lat, lon, kind) in enumerate(places):
        steps = [(0, 0)] if number % AREA_EVERY else [(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE), (0, 0)]
        yield name, kind, [(round(lon + east, 6), round(lat + north, 6)) for east, north in steps]


def geometry(corners):
    return shapely.Polygon(corners) if corners[1:] else shapely.Point(corners[0])


def as_csv(places):
    csv.writer(text := io.StringIO()).writerows([HEADINGS, *places])
    return text.getvalue()


def as_json(places):
    return json.dumps([dict(zip(HEADINGS, place, strict=True)) for place in places])


def as_geojson(places):
    features = [
        {"type": "Feature", "properties": {"name": name, "category": kind}, "geometry": geometry(corners)}
        for name, kind, corners in outlined(places)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, default=shapely.geometry.mapping)


def as_kml(places):
    def placemark(name, kind, corners):
        shape, listed = "Polygon" if corners[1:] else "Point", " ".join(f"{x},{y}" for x, y in corners)
        data = f'<ExtendedData><Data name="category"><value>{kind}</value></Data></ExtendedData>'
        return f"<Placemark><name>{name}</name>{data}<{shape}><coordinates>{listed}</coordinates></{shape}></Placemark>"

    return f"<kml><Document>{''.join(placemark(*each) for each in outlined(places))}</Document></kml>"


def as_parquet(places):
    rows = [
        {"names": {"primary": name}, "categories": {"primary": kind}, "geometry": geometry(corners).wkb}
        for name, kind, corners in outlined(places)
    ]
    pq.write_table(pa.Table.from_pylist(rows), sink := io.BytesIO())
    return sink.getvalue()


def elements(places):
    nodes, ways = [], []
    for name, kind, corners in outlined(places):
        ids, tags = [len(nodes) + 1 + at for at in range(len(corners[:4]))], {"name": name, "amenity": kind}
        nodes += ({"type": "node", "id": id, "lon": x, "lat": y} for id, (x, y) in zip(ids, corners, strict=False))
        if corners[1:]:
            ways.append({"type": "way", "id": len(ways) + 1, "nodes": [*ids, ids[0]], "tags": tags})
        else:
            nodes[-1]["tags"] = tags
    return nodes, ways


def write_osm(file, encoding, places):
    nodes, ways = elements(places)
    with osmium.SimpleWriter(osmium.io.File(str(file), encoding), overwrite=True) as writer:
        for node in nodes:
            location = node["lon"], node["lat"]
            writer.add_node(osmium.osm.mutable.Node(id=node["id"], location=location, tags=node.get("tags")))
        for way in ways:
            writer.add_way(osmium.osm.mutable.Way(id=way["id"], nodes=way["nodes"], tags=way["tags"]))


FORMATS = {
    "CSV": lambda file, places: file.write_text(as_csv(places)),
    "JSON": lambda file, places: file.write_text(as_json(places)),
    "GeoJSON": lambda file, places: file.write_text(as_geojson(places)),
    "KML": lambda file, places: file.write_text(as_kml(places)),
    "Excel": lambda file, places: file.write_bytes(workbook(Places=[HEADINGS, *places])),
    "GeoParquet": lambda file, places: file.write_bytes(as_parquet(places)),
    "OSM XML": lambda file, places: write_osm(file, "osm", places),
    "OSM PBF": lambda file, places: write_osm(file, "pbf", places),
    "Overpass JSON": lambda file, places: file.write_text(json.dumps({"elements": [*chain(*elements(places))]})),
}


def test_reading_each_format(tmp_path, capsys):
    places, file = City(max(SIZES)).places, tmp_path / "places"
    lines = ["", f"| format |{''.join(f' {size:,}: s of CPU | peak MiB |' for size in SIZES)}", "|---" * 5 + "|"]
    for name, write in FORMATS.items():
        lines.append(f"| {name} |")
        for size in SIZES:
            write(file, places[:size])
            count, cpu_s, peak_kib = subprocess.check_output([sys.executable, "-c", READER, file]).split()
            assert int(count) == size
            lines[-1] += f" {float(cpu_s):.2f} | {int(peak_kib) / 1024:.0f} |"
    with capsys.disabled():
        print("\n".join(lines))
