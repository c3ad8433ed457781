"""Each tracker app's messages, and the links that set it up."""

import json
import math
from base64 import b64decode
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from closeup.geo import Presence
from closeup.presence import trackers
from closeup.presence.tracker_links import apps
from closeup.presence.trackers import Fix

NOW, ISO = 1_800_000_000, "2027-01-15T08:00:00Z"
OWNTRACKS = {"_type": "location", "lat": 1.5, "lon": 103.5, "tst": NOW, "acc": 9}
PLAIN = Fix(1.5, 103.5, NOW, 9, None)
QUERY = {"id": "secret", "lat": "1.5", "lon": "103.5", "timestamp": str(NOW), "accuracy": "9"}


def encoded(value):
    return json.dumps(value).encode()


def feature(**properties):
    geometry = {"type": "Point", "coordinates": [103.5, 1.5, 20]}
    return {"geometry": geometry, "properties": {"timestamp": ISO, "horizontal_accuracy": 9} | properties}


@pytest.mark.parametrize(
    ("change", "fixes"),
    [
        ({"lat": "1.5", "tst": str(NOW), "acc": "9"}, [PLAIN]),
        ({"vel": 36, "motionactivities": ["stationary", "automotive"]}, [Fix(1.5, 103.5, NOW, 9, 10, "vehicle")]),
        ({"t": "p"}, [PLAIN._replace(accuracy_m=150)]),
        ({"_type": "waypoint"}, []),
        ({"tst": None}, []),
    ],
)
def test_owntracks(change, fixes):
    assert trackers.owntracks(encoded(OWNTRACKS | change)) == fixes


def test_overland_keeps_its_points_and_leaves_events_trips_and_nonsense():
    points = [
        feature(timestamp="2027-01-15T16:00:00+0800", wifi="\ud83d", altitude=math.nan),
        feature(horizontal_accuracy=-1, speed=3, motion=["driving", "stationary"]),
        feature(action="visit"),
        feature(type="trip"),
        feature(timestamp="soon"),
        feature() | {"geometry": {"type": "Point", "coordinates": [1]}},
        {"properties": {"timestamp": ISO}},
        None,
    ]
    assert trackers.overland(encoded({"locations": points})) == [PLAIN, Fix(1.5, 103.5, NOW, None, 3, "vehicle")]


def test_overlands_current_fix_outranks_its_backlog():
    presence, current = Presence(), feature() | {"geometry": {"type": "Point", "coordinates": [104, 2]}}
    body = encoded({"current": current, "locations": [feature(timestamp="2027-01-15T07:30:00Z")]})
    trackers.record(presence, "phone", trackers.overland(body), NOW)
    assert presence.position("phone", NOW).lat == 2


def test_overland_may_speak_owntracks():
    assert trackers.overland(encoded(OWNTRACKS)) == [PLAIN]


@pytest.mark.parametrize(
    ("change", "fixes"),
    [
        *[({"timestamp": written}, [PLAIN]) for written in (f"{NOW}000", ISO, "2027-01-15 08:00:00")],
        ({"timestamp": "", "accuracy": "", "hdop": "2"}, [Fix(1.5, 103.5, None, None, None)]),
        ({"id": "", "deviceid": "secret", "lat": "", "lon": "", "location": "1.5,103.5"}, [PLAIN]),
        ({"speed": "10"}, [PLAIN._replace(speed_mps=pytest.approx(5.144, abs=0.001))]),
        ({"speed_mps": "10"}, [PLAIN._replace(speed_mps=10)]),
        ({"valid": "false"}, []),
        ({"mock": "true"}, []),
        ({"lat": ""}, []),
    ],
)
def test_osmand_reads_a_query_and_a_form_alike(change, fixes):
    form = "&".join(f"{key}={value}" for key, value in (QUERY | change).items()).encode()
    assert trackers.osmand(QUERY | change, b"") == trackers.osmand({}, form) == ("secret", fixes)


@pytest.mark.parametrize(("mock", "fixes"), [(False, [Fix(1.5, 103.5, NOW, 9, 4, "cycling")]), (True, [])])
def test_traccar_json(mock, fixes):
    coords = {"latitude": 1.5, "longitude": 103.5, "accuracy": 9, "speed": 4}
    location = {"timestamp": ISO, "coords": coords, "activity": {"type": "on_bicycle"}, "mock": mock}
    assert trackers.osmand({}, encoded({"device_id": "secret", "location": location})) == ("secret", fixes)


ODD = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([10**400, "\ud83d", "nan"]) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
KEYS = [*OWNTRACKS, *QUERY, "vel", "motionactivities", "motion", "speed", "location", "locations", "current"]


@given(st.dictionaries(st.sampled_from(KEYS), ODD, max_size=2), st.binary(max_size=30))
def test_nothing_that_an_app_sends_raises(odd, noise):
    messages = [OWNTRACKS | odd, {"locations": [feature(**odd)]} | odd, QUERY | odd]
    for body in (*map(encoded, messages), noise, b"[" * 5000):
        token, fixes = trackers.osmand({}, body)
        assert token.isascii()
        trackers.record(Presence(), "phone", [*fixes, *trackers.owntracks(body), *trackers.overland(body)], NOW)


def test_each_link_carries_the_address_and_the_token():
    base = "https://example.org/closeup/v1/trackers"
    owntracks, overland, traccar, _ = apps("https://example.org/closeup", "secret")
    sent = [dict(parse_qsl(urlsplit(link).query)) for link in (owntracks.link, overland.link, traccar.link, traccar.qr)]
    configuration = json.loads(b64decode(sent[0]["inline"]))
    assert (configuration["url"], configuration["password"]) == (f"{base}/owntracks", "secret")
    assert (sent[1]["url"], sent[1]["token"]) == (f"{base}/overland", "secret")
    assert (sent[2]["url"], sent[2]["id"], sent[3]["id"]) == (f"{base}/osmand", "secret", "secret")
