"""A town's places from OpenStreetMap, through the Overpass API: asked once, never for each search."""

import json
import re
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx

from closeup.domain import Box, Invalid, NotFound, Problem, Unavailable, one_line
from closeup.places.readers.documents import ELEMENTS, objects_at, survey
from closeup.places.readers.findings import Finding
from closeup.places.readers.osm import PLACE_TAGS, read_elements
from closeup.places.readers.values import text_of

QUERY_S = 180  # Overpass's own default; the reply may first wait in a queue
TRIES, RETRY_S, LONGEST_RETRY_S = 3, 15, 120
BUSY = (429, 504)
MOST_LISTED = 8
_BOX = re.compile(r"[\d\s.,+-]+")
_RELATION = re.compile(r"relation/(\d{1,15})")


def source_name(area: str) -> str:
    return f"osm:{one_line(area).lower()}"


def fetch(area: str, url: str) -> Iterator[Finding]:
    """`area` is a name, WEST,SOUTH,EAST,NORTH or `relation/ID`."""
    with tempfile.TemporaryDirectory(prefix="closeup-") as scratch:
        reply = Path(scratch, "reply.json")
        try:
            if "," in area and _BOX.fullmatch(area):
                box = Box.parse(area, "AREA")
                opening, inside = "", f"({box.south:.7f},{box.west:.7f},{box.north:.7f},{box.east:.7f})"
            else:
                relation = (
                    int(given[1]) if (given := _RELATION.fullmatch(area)) else _boundary(one_line(area), url, reply)
                )
                opening, inside = f"rel({relation});map_to_area->.town;", "(area.town)"
            wanted = "".join(f"nwr{_filter(key, values)}[name]{inside};" for key, values in PLACE_TAGS.items())
            _ask(url, f"{opening}({wanted});out geom;", reply)
            yield from read_elements(lambda: objects_at(reply, ELEMENTS))
        except Problem as problem:
            raise type(problem)(f"{area}: {problem}") from None


def _filter(key: str, values: tuple[str, ...]) -> str:
    return f'[{key}~"^({"|".join(values)})$"]' if values else f"[{key}]"


def _boundary(name: str, url: str, reply: Path) -> int:
    """The one town, district or campus of this name."""
    spellings = dict.fromkeys(json.dumps(each, ensure_ascii=False) for each in (name, name.title()))
    kinds = '[boundary~"^(administrative|place)$"]', '[amenity~"^(university|college)$"]'
    ways = "".join(f'rel["{tag}"={each}]{kind};' for tag in ("name", "name:en") for each in spellings for kind in kinds)
    _ask(url, f"({ways});out tags center;", reply)
    found = [each for each in objects_at(reply, ELEMENTS) if each.get("type") == "relation"]
    if not found:
        raise NotFound(
            "OpenStreetMap has no town of this name; spell it as its map does, or give WEST,SOUTH,EAST,NORTH."
        )
    if len(found) > 1:
        choices = "; ".join(map(_described, found[:MOST_LISTED]))
        raise Invalid(f"{len(found)} areas have this name, so give a box or one of: {choices}.")
    return int(found[0]["id"])


def _described(relation: dict[str, Any]) -> str:
    tags, centre = relation.get("tags", {}), relation.get("center")
    clues = [text_of(tags.get("wikipedia")).partition(":")[2]]
    clues.append(f"level {text_of(tags['admin_level'])}" if "admin_level" in tags else "")
    clues.append(f"around {centre['lat']:.2f},{centre['lon']:.2f}" if centre else "")
    return f"relation/{relation['id']} ({', '.join(filter(None, clues))})"


def _ask(url: str, query: str, reply: Path) -> None:
    headers = {"User-Agent": f"CloseUp/{version('closeup')} (one-off import of places)"}
    form = {"data": f"[out:json][timeout:{QUERY_S}];{query}"}
    try:
        for tries_left in reversed(range(TRIES)):
            with httpx.stream(
                "POST", url, data=form, headers=headers, timeout=httpx.Timeout(QUERY_S + 60, connect=15)
            ) as response:
                if response.is_success:
                    with reply.open("wb") as file:
                        file.writelines(response.iter_bytes())
                    survey(reply)
                    return
            if response.status_code not in BUSY or not tries_left:
                break
            asked_s = response.headers.get("Retry-After", "")
            time.sleep(min(int(asked_s) if asked_s.isdecimal() else RETRY_S, LONGEST_RETRY_S))
        cause = f"answered {response.status_code} {response.reason_phrase}"
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"cannot be reached ({error})"
    raise Unavailable(f"Overpass {cause}; try later, or name another server in CLOSEUP_OVERPASS_URL.")
