import csv
import gzip
import io
import json
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.domain import Invalid, Problem, TooLarge, one_line
from closeup.places.readers.findings import Skipped
from closeup.places.readers.values import degrees, projected
from closeup.store.places import Record

CLEAN = "name,lat,lon\nCafé Zoë,48.25,11.5\nPier 9,-33.75,-70.5\n"
PLACES = [("Café Zoë", 48.25, 11.5), ("Pier 9", -33.75, -70.5)]


def places(findings):
    return [(each.name, each.lat, each.lon) for each in findings if isinstance(each, Record)]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    def listed(pattern):
        return "".join(pattern.format(name) for name in sheets)

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    members = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        "</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>'
        + listed('<sheet name="{0}" r:id="{0}"/>')
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        + listed(f'<Relationship Id="{{0}}" Type="{office}/worksheet" Target="worksheets/{{0}}.xml"/>')
        + "</Relationships>",
    }
    for name, rows in sheets.items():
        lines = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        members[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{lines}</sheetData></worksheet>"
    return zipped(members)


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "semicolons and decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "a title and empty rows": "Our places, 2031\n\n,,\n" + CLEAN.replace("\n", "\n,,\n"),
    "headings repeated": CLEAN.replace("Pier", "name,lat,lon\nPier"),
    "lined up by hand": 'name , lat , lon\n"Café Zoë" , 48.25 , 11.5\nPier 9   , -33.75, -70.5',
    "other headings": "Y,X,Title\n48.25,11.5,Café Zoë\n-33.75,-70.5,Pier 9",
    "units in headings": "Site Name,Longitude (°E),Latitude (°N)\nCafé Zoë,11.5,48.25\nPier 9,-70.5,-33.75",
    "a transit feed": "stop_name,stop_lat,stop_lon\nCafé Zoë,48.25,11.5\nPier 9,-33.75,-70.5",
    "German": "Bezeichnung;Breitengrad;Längengrad\nCafé Zoë;48,25;11,5\nPier 9;−33,75;-70,5",
    "minutes and hemispheres": "name,lat,lon\nCafé Zoë,48°15′N,11°30′0″E\nPier 9,S 33 45,70.5°W",
    "one column for the position": 'name,coordinates\nCafé Zoë,"48.25, 11.5"\nPier 9,"(-33.75,-70.5)"',
    "WKT": "WKT,name\nPOINT (11.5 48.25),Café Zoë\nSRID=4326;POINT(-70.5 -33.75),Pier 9",
    "degrees beside a grid": "name,x,y,lat,lng\nCafé Zoë,6e5,5e6,48.25,11.5\nPier 9,3e5,6e6,-33.75,-70.5",
    "beside a projected shape": "name,geometry,lat,lon\nCafé Zoë,POINT(6e5 5e6),48.25,11.5\nPier 9,,-33.75,-70.5",
    "prefixes beside a grid": "name,x,y,gps_lat,gps_lon\nCafé Zoë,6e5,5e6,48.25,11.5\nPier 9,3e5,6e6,-33.75,-70.5",
    "hemispheres in the other order": "name,lat,lon\nCafé Zoë,11.5 E,48.25 N\nPier 9,70.5 W,33.75 S",
    "hemispheres in one cell": "name,gps\nCafé Zoë,N 48° 15.000 E 011° 30.000\nPier 9,70.5 W 33.75 S",
    "a position after an address": 'name,Location 1\nCafé Zoë,"4 Mill St\n(48.25, 11.5)"\nPier 9,"(-33.75, -70.5)"',
    "GeoJSON in a cell": 'name;geo_shape\nCafé Zoë;{"type":"Point","coordinates":[11.5,48.25]}\n'
    'Pier 9;{"type":"Point","coordinates":[-70.5,-33.75]}',
    "names headed Location": CLEAN.replace("name", "Location"),
    "headings in two tiers": CLEAN.replace("name,lat,lon", "Name,Position,\n,Lat,Lon"),
    "a second table in another order": "name,lat,lon\nCafé Zoë,48.25,11.5\nname,lon,lat\nPier 9,-70.5,-33.75",
    "a number for no position": CLEAN + "Van,-999,-999\nCart,-999,-999",
    "a sheet of contacts": workbook(
        Staff=[["Name", "Location"], ["Porter", "2/14"]], All=[["name", "y", "x"], *PLACES]
    ),
    "a column for each part": "name,lat_deg,lat_min,N/S,lon_deg,lon_min,lon_ref\n"
    "Café Zoë,48,15,N,11,30,East\nPier 9,33,45,S,70,30,West",
    "longitude first in one cell": 'name,"Position (lon, lat)"\nCafé Zoë,11.5 48.25\nPier 9,-70.5 -33.75',
    "beside the town's position": "name,city_lat,city_lon,shop_lat,shop_lon\n"
    "Café Zoë,48,11,48.25,11.5\nPier 9,-33,-70,-33.75,-70.5",
    "gzipped": gzip.compress(CLEAN.encode()),
    "zipped": zipped({"readme.txt": "Hello", "data/places.csv": CLEAN}),
    "a workbook": workbook(Notes=[["Surveyed in May"]], Places=[["Our places"], [], ["Name", "Lat", "Long"], *PLACES]),
    "a sheet for each town": workbook(A=[["name", "lat", "lon"], PLACES[0]], B=[["title", "y", "x"], PLACES[1]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_gives_the_same_places_however_it_was_saved(read, form):
    assert places(read(SAVED[form])) == PLACES


@pytest.mark.parametrize(("name", "encoding"), [("Кафе Пушкин", "cp1251"), ("東京駅のすし屋", "cp932")])
def test_windows_encodings_of_other_scripts_are_recognised(read, name, encoding):
    assert places(read(f"name,lat,lon\n{name},1,2\n".encode(encoding))) == [(name, 1, 2)]


@pytest.mark.parametrize(
    "name", ["Caffè Nova", "Café", "Farmacia Simón", "Bräuhaus", "Ann’s", "Þórs Bakarí", "£1 Shop"]
)
def test_a_lone_western_accent_is_not_taken_for_another_script(read, name):
    assert places(read(f"name,lat,lon\n{name},1,2\n".encode("cp1252"))) == [(name, 1, 2)]


def test_one_name_in_another_script_is_enough_even_at_the_end_of_one_long_line(read):
    rows = [{"name": name, "lat": 1, "lon": 2} for name in [*["The Old Mill"] * 600, "Кафе Пушкин"]]
    remark, *found = read(json.dumps(rows, ensure_ascii=False).encode("cp1251"))
    assert found[-1].name == "Кафе Пушкин"
    assert "as in 'Кафе Пушкин'" in remark.text


def test_an_encoding_can_be_named(read):
    assert places(read("name,lat,lon\nŁódź,1,2".encode("cp1250"), encoding="cp1250")) == [("Łódź", 1, 2)]


REFUSED = {
    "no names": ("ref,lat,lon\n7,1,2", "--name-column"),
    "two columns of names": ("shop_name,trading_name,lat,lon\nA,B,1,2", "'shop_name', 'trading_name'.*--name-column"),
    "a vague heading beside a name": ("Shop name,Place,lat,lon\nWren,Ashby,1,2", "'Place', 'Shop name'.*--name-column"),
    "a sheet without names": (workbook(Piers=[["ref", "lat", "lon"], [7, 1, 2]]), "'Piers'.*--name-column"),
    "rooms for positions": ("name,location\nPrint Room,2/14", "--lat-column"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(999), "no format"),
    "no positions": ("name,a,b\nPier,1,2", "--lat-column"),
    "projected": ("name,x,y\nPier,530000,180000", "--crs"),
    "swapped": ("name,lat,lon\nPier,103.8,1.3\nQuay,45.1,1.3", "swapped.*--swap"),
    "an open quote": ('name,lat,lon\n"Pier,1,2\nQuay,3,4', "line 2.*quote"),
    "a web page": ("<!DOCTYPE html><html>Sign in</html>", "web page"),
    "cut short": (gzip.compress(CLEAN.encode())[:-9], "download it again"),
    "a shapefile": (zipped({"a.shp": "", "a.dbf": ""}), "CSV or GeoJSON"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_is_ambiguous_or_broken_is_refused_with_its_cause(read, fault):
    content, message = REFUSED[fault]
    with pytest.raises(Invalid, match=f"^download: .*{message}"):
        read(content)


def test_options_say_what_the_file_does_not(read):
    options = {"name_column": "REF", "lat_column": "n", "lon_column": "e", "crs": "EPSG:32631"}
    ((name, lat, lon),) = places(read("ref;e;n\n7;500.000,0;1 105 412", **options))
    assert (name, round(lat, 3), round(lon, 3)) == ("7", 10, 3)
    with pytest.raises(Invalid, match=r"no column 'title'.*'name', 'lat', 'lon'"):
        read(CLEAN, name_column="title")
    with pytest.raises(Invalid, match="EPSG:0"):
        read(CLEAN, crs="EPSG:0")


def test_a_heading_may_name_the_hemisphere(read):
    assert places(read("name,Latitude (°S),Longitude (°W)\nPier 9,33.75,70.5\nPier 9,-33.75,-70.5")) == [PLACES[1]] * 2


def test_a_coordinate_system_is_never_applied_to_degrees(read):
    both = "name,lat,lon,easting,northing\nPier,10,3,500000,1105412"
    assert places(read(both, crs="EPSG:32631")) == [("Pier", pytest.approx(10, abs=1e-3), pytest.approx(3))]
    with pytest.raises(Invalid, match=r"like degrees.*--crs EPSG:4326"):
        read(CLEAN, crs="EPSG:32631")


@pytest.mark.parametrize(
    ("heading", "gone", "there"),
    [
        ("closed", ["yes", "TRUE", "1", "2019-04-30", "May 2019", "4/30/19"], ["", "no", "0", "Mondays", "9999-12-31"]),
        ("active", ["no", "FALSE", "0"], ["", "yes", "1"]),
        ("status", ["Permanently closed", "geschlossen"], ["open", "closed on Sundays"]),
    ],
)
def test_only_what_has_closed_for_good_is_left_out(read, heading, gone, there):
    rows = [f"At {value},1,2,{value}" for value in gone + there]
    found = places(read("\n".join([f"name,lat,lon,{heading}", *rows])))
    assert [name[3:] for name, *_ in found] == there


def test_a_level_is_a_floor_only_where_it_reads_like_one(read):
    rows = [f"Ashby School,1,2,{level}" for level in ("Primary", "B1", "G", "Ground", "-1.0")]
    assert [each.floor for each in read("\n".join(["name,lat,lon,level", *rows]))] == ["", "B1", "G", "Ground", "-1"]


def test_translations_are_other_names_however_they_are_headed(read):
    (record,) = read("Name (English),Name (Welsh),french_name,lat,lon\nLibrary,Llyfrgell,Bibliothèque,1,2")
    assert (record.name, record.other_names) == ("Library", "Llyfrgell\nBibliothèque")


def test_bad_rows_are_skipped_with_their_lines(read):
    rows = [",1,2,", "Pier,,,", "Null Island,0,0,", "Quay,north,2,", "Old Mill,1,2,Closed", "Fish, Chips,1,2,open"]
    found = read("\n".join(["name,lat,lon,status", "Dock,1,2,temporarily closed", *rows]))
    assert places(found) == [("Dock", 1, 2)]
    assert [each[:2] for each in found if isinstance(each, Skipped)] == [
        ("no name", "line 3"),
        ("no position", "line 4"),
        ("no position", "line 5"),
        ("unreadable position", "line 6"),
        ("closed, or not yet open", "line 7"),
        ("more cells than headings", "line 8"),
    ]


def test_addresses_buildings_floors_and_other_names_are_kept(read):
    headings = "name,lat,lon,house_number,street,city,zip,building,floor,name_fr,brand,radius_m"
    (record,) = read(f"{headings}\nPrint Room,1,2,4,Mill St,Ashby,N1,Old Hall,2,Imprimerie,Inko,12")
    assert record == Record("Print Room", 1, 2, "", "4 Mill St, Ashby, N1", "Imprimerie\nInko", "Old Hall", "2", 12)


def test_a_file_that_unpacks_without_end_is_refused(read):
    with pytest.raises(TooLarge):
        read(gzip.compress(bytes(70_000_000), 6))


def test_whatever_a_csv_writer_writes_is_read_back(read):
    name = st.text(st.sampled_from("ab \"',;\t\n|é"), max_size=8).map("N{}x".format)
    rows = st.lists(st.tuples(name, st.floats(1, 90), st.floats(-180, 180)), min_size=1, max_size=4)

    @given(rows, st.sampled_from(",;\t|"))
    def round_trip(rows, delimiter):
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("name", "lat", "lon"), *rows])
        assert places(read(text.getvalue(), swap=False)) == [(one_line(name), *point) for name, *point in rows]

    round_trip()


def test_any_bytes_give_places_or_a_clear_refusal(read):
    starts = [
        b"",
        b"name,lat,lon\n",
        b'[{"name":',
        b"<kml>",
        b"<osm>",
        b"PAR1",
        b"PK\x03\x04",
        b"\x1f\x8b",
        b"\xff\xfe",
    ]

    @given(st.sampled_from(starts), st.binary(max_size=30))
    def attempt(start, rest):
        try:
            found = places(read(start + rest))
        except Problem as problem:
            found = [(str(problem), 0, 0)]
        assert all(text.isprintable() and abs(lat) <= 90 for text, lat, _ in found)

    attempt()


@given(st.integers(0, 179), st.integers(0, 59), st.integers(0, 59), st.sampled_from("EW"))
def test_degrees_minutes_and_seconds_add_up(whole, minutes, seconds, side):
    expected = (whole + minutes / 60 + seconds / 3600) * (1 if side == "E" else -1)
    assert degrees(f"{whole}° {minutes}' {seconds}\" {side}") == pytest.approx(expected)


def test_a_number_that_could_be_two_is_not_guessed():
    assert [projected(text) for text in ("30,314", "30,314.5", "30.314", "30314,5")] == [None, 30314.5, 30.314, 30314.5]
    assert [degrees(text) for text in ("1.2.3", "nan", "1°75'", True)] == [None] * 4
