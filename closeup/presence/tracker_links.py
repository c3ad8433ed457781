"""How each tracker app is pointed at a server. Every link holds the token, so none is stored or logged."""

from base64 import b64encode
from typing import Annotated
from urllib.parse import urlencode

import orjson
from msgspec import Meta, Struct

# A walker is then placed at every block, and the battery still lasts the day.
REPORT_EVERY_S = 60
REPORT_EVERY_M = 50

OWNTRACKS_HTTP_MODE = 3
GPSLOGGER_FIELDS = "lat=%LAT&lon=%LON&timestamp=%TIMESTAMP&accuracy=%ACC&speed_mps=%SPD"


class TrackerApp(Struct, frozen=True):
    name: str
    platforms: list[str]
    link: Annotated[str, Meta(description="Opened on the phone, it sets the app up.")]
    qr: Annotated[str, Meta(description="The text for a QR code that does the same from another screen.")]
    instructions: str
    settings: Annotated[dict[str, str], Meta(description="What to type in the app where the link does not work.")]


def apps(server_url: str, token: str) -> list[TrackerApp]:
    return [describe(f"{server_url}/v1/trackers", token) for describe in (_owntracks, _overland, _traccar, _gpslogger)]


def gpslogger_profile(server_url: str, token: str) -> str:
    """The Java properties that GPSLogger's link makes it fetch."""
    profile = {
        "log_customurl_enabled": "true",
        "log_customurl_url": f"{server_url}/v1/trackers/osmand",
        "log_customurl_method": "POST",
        "log_customurl_headers": "Content-Type: application/x-www-form-urlencoded",
        "log_customurl_body": f"id={token}&{GPSLOGGER_FIELDS}",
        "log_network_locations": "true",
        "log_gpx": "false",  # or else the app would keep a trail on the phone
        "time_before_logging": REPORT_EVERY_S,
    }
    return "".join(f"{name}={value}\n" for name, value in profile.items())


def _owntracks(base: str, token: str) -> TrackerApp:
    # Android sends the password only if there is a user name too.
    url, user = f"{base}/owntracks", "closeup"
    configuration = {
        "_type": "configuration",
        "mode": OWNTRACKS_HTTP_MODE,
        "url": url,
        "auth": True,
        "username": user,
        "password": token,
        "deviceId": "phone",
    }
    link = "owntracks:///config?" + urlencode({"inline": b64encode(orjson.dumps(configuration))})
    steps = (
        "Open the link on the phone and accept the settings. If the app declines, allow external configuration in it."
    )
    settings = {"Mode": "HTTP", "URL": url, "User name": user, "Password": token}
    return TrackerApp("OwnTracks", ["Android", "iPhone"], link, link, steps, settings)


def _overland(base: str, token: str) -> TrackerApp:
    url = f"{base}/overland"
    link = "overland://setup?" + urlencode({"url": url, "token": token, "device_id": "phone"})
    steps = "Open the link on the phone, turn tracking on, and set the app to send every minute."
    return TrackerApp("Overland", ["iPhone"], link, link, steps, {"Server URL": url, "Access token": token})


def _traccar(base: str, token: str) -> TrackerApp:
    url, options = f"{base}/osmand", {"id": token, "interval": REPORT_EVERY_S, "distance": REPORT_EVERY_M}
    link = "org.traccar.client://config?" + urlencode({"url": url, **options})
    steps = "Open the link on the phone, or scan the code from the app's settings; then turn tracking on."
    settings = {"Server URL": url, "Device identifier": token}
    return TrackerApp("Traccar Client", ["Android", "iPhone"], link, f"{url}?{urlencode(options)}", steps, settings)


def _gpslogger(base: str, token: str) -> TrackerApp:
    # The app names the profile after the file.
    link = f"gpslogger://properties/{base}/gpslogger/{token}/CloseUp.properties"
    steps = "Open the link in the phone's browser, then start logging."
    settings = {"Log to custom URL": f"{base}/osmand?id={token}&{GPSLOGGER_FIELDS}"}
    return TrackerApp("GPSLogger", ["Android"], link, link, steps, settings)
