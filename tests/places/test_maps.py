"""The readers of JSON, KML, Parquet and OpenStreetMap."""

import json
import sys

import osmium
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely

from closeup.domain import Invalid, TooLarge, Unavailable
from closeup.places.readers.findings import CLOSED, Credit, Skipped
from closeup.store.places import Record

PIER = {"name": "Pier 9", "lat": 48.25, "lon": 11.5}
POINT = {"type": "Point", "coordinates": [11.5, 48.25, 0]}
FEATURE = {"type": "Feature", "properties": {"name": "Pier 9"}, "geometry": POINT}
TABLE = "<table><tr><th>SITE_NAME</th> <td>Pier 9</td> </tr></table>"
SQUARE = [[0, 10], [0.01, 10], [0.01, 10.01], [0, 10.01], [0, 10]]


def records(findings):
    return [each for each in findings if isinstance(each, Record)]


def collection(*features, **more):
    return json.dumps({"type": "FeatureCollection", "features": features, **more})


def kml(placemark):
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Folder><Placemark>{placemark}</Placemark></Folder></kml>'


KML_POINT = "<Point><coordinates>\n 11.5,48.25,0 </coordinates></Point>"
LAYOUTS = {
    "array": json.dumps([PIER]),
    "array in UTF-16": json.dumps([PIER]).encode("utf-16"),
    "numbers as text": json.dumps([{"Name": "Pier 9", "Latitude": "48,25", "Longitude": " 11.5"}]),
    "wrapped": json.dumps({"result": {"fields": [{"id": "name"}], "records": [PIER, PIER | {"name": None}]}}),
    "nested": json.dumps([{"title": "Pier 9", "geometry": {"location": {"lat": 48.25, "lng": 11.5}}}]),
    "one a line": f"{json.dumps(PIER | {'hours': [{'day': 1}]})}\n{{}}\n",
    "described only": json.dumps([{"RoadName": "Quay Rd", "Description": "Pier 9", "Y": 48.25, "X": 11.5}]),
    "rows as arrays": json.dumps({"range": "A1:C2", "values": [list(PIER), list(PIER.values())]}),
    "one object": json.dumps({"name": "Pier 9", "location": {"lat": 48.25, "lon": 11.5, "city": "Ashby"}}),
    "ArcGIS": json.dumps({"features": [{"attributes": {"NAME": "Pier 9"}, "geometry": {"x": 11.5, "y": 48.25}}]}),
    "with entrances": json.dumps([PIER | {"entrances": [{"name": "Gate", "lat": 48.3, "lon": 11.6}]}]),
    "one a line, with features": f"{json.dumps(PIER | {'features': [{'kind': 'wifi'}]})}\n{{}}\n",
    "GeoJSON": collection(FEATURE, FEATURE | {"geometry": None}),
    "one feature": json.dumps(FEATURE),
    "fields in a description": collection(FEATURE | {"properties": {"Name": "kml_1", "Description": TABLE}}),
    "KML": kml(f"<name>Pier 9</name>{KML_POINT}"),
    "KML from a GIS": kml(f'<name>kml_1</name><SimpleData name="NAME">Pier 9</SimpleData>{KML_POINT}'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_place(read, layout):
    assert [(each.name, each.lat, each.lon) for each in records(read(LAYOUTS[layout]))] == [("Pier 9", 48.25, 11.5)]


A, B, C = (PIER | {"name": name} for name in "ABC")
GATHERED = {
    "by category": {"piers": [A], "quays": [B, C]},
    "in a list of groups": [{"name": "North", "places": [A, B]}, {"name": "South", "places": [C]}],
    "by id": {"places": {"a1": A, "b2": B, "c3": C}},
    "column by column": {heading: [each[heading] for each in (A, B, C)] for heading in PIER},
    "as pandas writes them": {heading: {"0": A[heading], "1": B[heading], "2": C[heading]} for heading in PIER},
    "in pages": [[A, B], [C]],
    "under a map's centre": {"name": "Harbour", "centre": {"lat": 48, "lon": 11}, "markers": [A, B, C]},
    "beside a longer list": {"tags": [{"id": 1}] * 9, "results": [A, B, C]},
    "in layers": [
        json.loads(collection(*(FEATURE | {"properties": each} for each in layer))) for layer in ([A], [B, C])
    ],
}


@pytest.mark.parametrize("layout", GATHERED)
def test_no_place_is_lost_however_json_gathers_them(read, layout):
    assert [each.name for each in records(read(json.dumps(GATHERED[layout])))] == ["A", "B", "C"]


def test_each_branch_of_a_chain_is_a_place(read):
    branches = [{"address": "4 Mill St", "lat": 48.25, "lon": 11.5}, {"lat": 48.3, "lon": 11.5}]
    found = read(json.dumps([{"name": "Wren", "branches": branches}]))
    assert found == [Record("Wren", 48.25, 11.5, address="4 Mill St"), Record("Wren", 48.3, 11.5)]


def test_geojson_exported_from_openstreetmap_keeps_its_credit(read):
    found = read(collection(FEATURE | {"properties": {"@id": "way/7", "name": "Wren", "building": "retail"}}))
    assert found == [Credit("© OpenStreetMap contributors"), Record("Wren", 48.25, 11.5, key="way/7")]


def test_the_order_of_a_bare_pair_is_not_guessed(read):
    content = json.dumps([{"name": "Pier 9", "at": [11.5, 48.25]}])
    with pytest.raises(Invalid, match=r"'at\.0', 'at\.1'"):
        read(content)
    assert records(read(content, lat_column="at.1", lon_column="at.0"))[0].lat == 48.25


def test_broken_or_endlessly_nested_json_is_refused(read):
    with pytest.raises(Invalid, match="not valid JSON"):
        read(json.dumps([PIER, PIER])[:-9])
    with pytest.raises(TooLarge):
        read("[" * 100_000)


def test_an_area_keeps_its_size_and_gets_a_point_inside_it(read):
    hole = [[0.002, 10.002], [0.008, 10.002], [0.008, 10.008], [0.002, 10.008], [0.002, 10.002]]
    (ring,) = records(read(collection(FEATURE | {"geometry": {"type": "Polygon", "coordinates": [SQUARE, hole]}})))
    assert shapely.Polygon(SQUARE, [hole]).contains(shapely.Point(ring.lon, ring.lat))
    assert ring.extent_m == pytest.approx(498, abs=2)
    corners = " ".join(f"{x},{y}" for x, y in SQUARE)
    (square,) = records(read(kml(f"<name>Green</name><Polygon><coordinates>{corners}</coordinates></Polygon>")))
    assert square.extent_m == pytest.approx(622, abs=2)


def test_an_area_may_straddle_the_180th_meridian(read):
    outline = [[179.99, -17], [-179.97, -17], [-179.97, -16.99], [179.99, -16.99]]
    (reef,) = records(read(collection(FEATURE | {"geometry": {"type": "Polygon", "coordinates": [outline]}})))
    assert reef.lon == pytest.approx(-179.99)


def test_geojson_may_name_its_own_coordinate_system(read):
    projected = FEATURE | {"geometry": {"type": "Point", "coordinates": [500_000, 1_105_412]}}
    (pier,) = records(read(collection(projected, crs={"properties": {"name": "urn:ogc:def:crs:EPSG::32631"}})))
    assert (pier.lat, pier.lon) == pytest.approx((10, 3), abs=1e-3)
    with pytest.raises(Invalid, match="--crs"):
        read(collection(projected))


def parquet(*rows):
    pq.write_table(pa.Table.from_pylist(rows), sink := pa.BufferOutputStream())
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("category", [{"categories": {"primary": "cafe"}}, {"taxonomy": {"primary": "cafe"}}])
def test_overture_is_read_in_its_old_and_new_layouts(read, category):
    row = category | {
        "id": "08f",
        "geometry": shapely.Point(11.5, 48.25).wkb,
        "names": {"primary": "Wren", "common": {"de": "Zaunkönig"}, "rules": [{"value": "The Wren"}]},
        "brand": {"names": {"primary": "Birds"}},
        "addresses": [{"freeform": "4 Mill St", "locality": "Ashby"}],
        "operating_status": "open",
    }
    credit, wren, gone = read(parquet(row, row | {"operating_status": "permanently_closed"}))
    assert wren == Record("Wren", 48.25, 11.5, "cafe", "4 Mill St, Ashby", "Zaunkönig\nBirds\nThe Wren", key="08f")
    assert (credit, gone.reason) == (Credit("Overture Maps Foundation"), CLOSED)


def test_foursquare_is_read_without_its_closed_places(read):
    row = {"fsq_place_id": "4b", "name": "Wren", "latitude": 1.0, "longitude": 2.0, "date_closed": None}
    row["fsq_category_labels"] = ["Dining and Drinking > Café"]
    found = read(parquet(row, row | {"date_closed": "2020-01-01"}))
    assert records(found) == [Record("Wren", 1, 2, "Dining and Drinking > Café", key="4b")]


def test_parquet_may_have_times_that_python_cannot_hold(read):
    times = {
        "seen": pa.scalar(1_700_000_000_123_456_789, pa.timestamp("ns")),
        "until": pa.scalar(9_999_999, pa.date32()),
    }
    assert records(read(parquet(PIER | times))) == [Record("Pier 9", 48.25, 11.5)]


def test_a_missing_reader_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(Invalid, match="`formats` extra"):
        read(b"PAR1")


CORNERS = [{"type": "node", "id": at + 1, "lon": x, "lat": y} for at, (x, y) in enumerate(SQUARE[:4])]
SHOP = {"name": "Wren", "name:fi": "Peukaloinen", "shop": "books", "level": "2", "addr:street": "Mill St"}
ELEMENTS = [
    *CORNERS,
    {"type": "node", "id": 5, "lat": 10, "lon": 1, "tags": SHOP},
    {"type": "node", "id": 6, "lat": 10, "lon": 2, "tags": {"name": "Was Wren", "shop": "vacant"}},
    {"type": "way", "id": 1, "nodes": [1, 2, 3, 4, 1], "tags": {"name": "Green", "leisure": "park"}},
    {"type": "way", "id": 2, "nodes": [1, 2, 3], "tags": {"name": "Mill St", "highway": "residential"}},
    {"type": "way", "id": 3, "nodes": [3, 4, 1]},
    {"type": "way", "id": 4, "nodes": [1, 2, 99], "tags": {"name": "Clipped Hall", "building": "yes"}},
    {
        "type": "relation",
        "id": 1,
        "members": [{"type": "way", "ref": 2}, {"type": "way", "ref": 3}],
        "tags": {"name": "Campus", "amenity": "university", "type": "multipolygon"},
    },
]


def osm_xml(sign=1):
    def written(element):
        inner = [f'<nd ref="{sign * ref}"/>' for ref in element.get("nodes", ())]
        inner += [f'<member type="way" ref="{sign * each["ref"]}" role=""/>' for each in element.get("members", ())]
        inner += [f'<tag k="{key}" v="{value}"/>' for key, value in element.get("tags", {}).items()]
        position = 'lat="{lat}" lon="{lon}"'.format(**element) if "lat" in element else ""
        return f'<{element["type"]} id="{sign * element["id"]}" {position}>{"".join(inner)}</{element["type"]}>'

    return f'<?xml version="1.0"?><osm version="0.6">{"".join(map(written, ELEMENTS))}</osm>'


def osm_pbf(folder):
    with osmium.SimpleWriter(folder / "town.pbf") as writer:
        for element in osmium.FileProcessor(osmium.io.FileBuffer(osm_xml().encode(), "osm")):
            writer.add(element)
    return (folder / "town.pbf").read_bytes()


@pytest.mark.parametrize("form", ["pbf", "xml", "xml from an editor", "overpass"])
def test_openstreetmap_gives_the_same_places_in_every_form(read, tmp_path, form):
    contents = {
        "xml": osm_xml(),
        "xml from an editor": osm_xml(-1),
        "overpass": json.dumps({"elements": ELEMENTS[::-1]}),
    }
    found = read(contents.get(form) or osm_pbf(tmp_path))
    places = {each.name: each for each in records(found)}
    extents = {name: round(place.extent_m, -1) for name, place in places.items()}
    assert extents == {"Wren": 0, "Green": 620, "Campus": 620, "Clipped Hall": 550}
    wren = places["Wren"]
    assert (wren.category, wren.floor, wren.address, wren.other_names) == ("shop=books", "2", "Mill St", "Peukaloinen")
    assert [each.reason for each in found if isinstance(each, Skipped)] == [CLOSED]
    assert Credit("© OpenStreetMap contributors") in found


def test_a_centre_is_preferred_to_the_scraps_of_an_outline(read):
    mall = {"type": "way", "id": 1, "nodes": [5, 7, 8, 5], "center": {"lat": 10.001, "lon": 1.001}}
    found = records(read(json.dumps({"elements": [ELEMENTS[4], mall | {"tags": {"name": "Mall", "shop": "mall"}}]})))
    assert [(each.name, each.lat) for each in found] == [("Wren", 10), ("Mall", 10.001)]


def test_an_overpass_reply_that_timed_out_is_refused(read):
    with pytest.raises(Unavailable, match="timed out"):
        read(json.dumps({"elements": ELEMENTS, "remark": "runtime error: Query timed out"}))
    with pytest.raises(Unavailable, match="timed out"):
        read(osm_xml().replace("</osm>", "<remark> runtime error: Query timed out </remark></osm>"))
