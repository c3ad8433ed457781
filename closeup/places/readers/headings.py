"""What a column's heading says it holds, in the wordings of open-data portals, GIS exports and a few languages."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from anyascii import anyascii


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """
    >>> plain(" Latitude (°N) "), plain("addr:street"), plain("Catégorie")
    ('latitude', 'addrstreet', 'categorie')
    """
    return re.sub(r"(?<=\w)\s*[(\[].*|[^a-z0-9]", "", anyascii(heading).lower())


def _any_of(headings: str) -> list[str]:
    return list(map(plain, headings.split()))


# Within a role, an earlier heading is preferred to a later one.
ROLES = {
    "name": _any_of(
        "name names.primary place_name poi_name title nom nombre nome naam navn namn nimi nama nazwa nazev ad "
        "bezeichnung название наименование 名称 名前 施設名 이름 place venue poi searchval label"
    ),
    "lat": _any_of("latitude lat lattitude latitud latitudine breitengrad breite широта 纬度 緯度 위도 y northing"),
    "lon": _any_of(
        "longitude lon lng long longtitude longitud longitudine längengrad laengengrad länge "
        "долгота 经度 経度 경도 x easting"
    ),
    "position": _any_of(
        "lat_lon lat_lng lat_long latitude_longitude coordinates coords geo_point_2d position location "
        "location_1 gps gps_coordinates lon_lat lng_lat long_lat"
    ),
    "geometry": _any_of("geometry geom the_geom wkt wkb_geometry geo_shape shape point location"),
    "category": _any_of(
        "category taxonomy.primary basic_category categories.primary fsq_category_labels categories amenity shop "
        "tourism leisure healthcare historic office kind catégorie kategorie categoría place_type type tipo typ class"
    ),
    "address": _any_of(
        "address full_address formatted_address addresses.freeform addr:full street_address street_addr address_1 "
        "address_line_1 addr adresse dirección endereço indirizzo adres адрес 地址 住所 주소"
    ),
    "number": _any_of(
        "house_number addr:housenumber street_number address_block_house_number hausnummer blk_house blk_no"
    ),
    "street": _any_of("street addr:street street_name address_street_name str_name road_name road straße rue calle"),
    "district": _any_of("district suburb addr:suburb neighbourhood neighborhood borough"),
    "town": _any_of("city town locality addr:city addresses.locality municipality ort stadt ville commune ciudad"),
    "postcode": _any_of(
        "postcode postal_code addr:postcode addresses.postcode address_postal_code zip zip_code postal plz code_postal"
    ),
    "building": _any_of("building_name building address_building_name addr:housename bldg gebäude bâtiment edificio"),
    "floor": _any_of("floor addr:floor storey floor_no floor_number étage stockwerk piso planta 楼层 階"),
    "level": _any_of("level"),
    "extent": _any_of("extent_m radius_m radius"),
    "key": _any_of("id fsq_place_id place_id osm_id uuid global_id ref code"),
    "origin": _any_of("source"),
    "status": _any_of("operating_status business_status status"),
    "closed": _any_of("date_closed closed_date closed is_closed permanently_closed"),
    "active": _any_of("active is_active"),
    "other_names": _any_of(
        "other_names alt_name alt_names alias aliases aka short_name old_name official_name local_name abbreviation "
        "brand brand.names.primary names.rules.value"
    ),
}
POSITIONAL = frozenset({"lat", "lon", "position", "geometry"})
_ROLES_OF = {word: [role for role in ROLES if word in ROLES[role]] for words in ROLES.values() for word in words}
_AXIS = re.compile(r"(?:gps|geo|point|decimal|wgs84|coord(?:inate)?s?)?(.+?)(?:coord(?:inate)?|wgs84|dd|deg(?:rees)?)?")
_LANGUAGES = "english|french|german|spanish|welsh|irish|arabic|chinese|japanese|korean|malay|tamil|native"
_TRANSLATION = re.compile(
    rf"(?:tags\.|properties\.)?name[_:. -][a-z]{{2}}(?:[_-][a-z]{{2,4}})?|names\.common(?:\..+)?"
    rf"|name ?\([a-z]{{2}}\)|name[\W_]*(?:{_LANGUAGES})\)?|(?:{_LANGUAGES})[ _]?name",
    re.IGNORECASE,
)
# "Road name", "Owner name" and "City latitude" are those of something else.
_NOT_THE_PLACE = re.compile(
    "street|road|addr|city|town|county|state|country|region|district|area|owner|contact|first|last|user|file|layer"
    "|operator|category|type|brand|manager|floor"
)


@lru_cache(maxsize=4096)
def roles_of(heading: str) -> dict[str, int]:
    """The roles that a column may have, each with its rank among the headings for that role."""
    whole, last = plain(heading), plain(heading.rpartition(".")[2])
    roles = {role: ROLES[role].index(whole) for role in _ROLES_OF.get(whole, ())}
    if _TRANSLATION.fullmatch(heading):
        return {"other_names": 0, "name": 100} | roles
    if roles:
        return roles
    # Of a nested field or a longer heading, the last part may tell: `location.lat`, `stop_lat`, `address.city`.
    ending = plain(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", heading.strip())[-1])
    axis = match[1] if (match := _AXIS.fullmatch(last)) else ""
    for role in ("lat", "lon"):
        if found := next(
            (word for word in (axis, ending) if word in ROLES[role] and (word == axis or len(word) > 2)), ""
        ):
            return {role: (200 if _NOT_THE_PLACE.search(whole) else 100) + ROLES[role].index(found)}
    if heading.partition(".")[0].lower() in ("tags", "properties", "attributes", "fields", "address", "location"):
        return {role: 100 + ROLES[role].index(last) for role in _ROLES_OF.get(last, ())}
    return {"category": 100} if whole.endswith(("type", "category")) and "." not in heading else {}


def columns_for(role: str, headings: Iterable[str]) -> list[str]:
    """The columns that may have a role, likeliest first."""
    return sorted((heading for heading in headings if role in roles_of(heading)), key=lambda each: roles_of(each)[role])


def name_a_position(headings: Iterable[str]) -> bool:
    roles = {role for heading in headings for role in roles_of(heading)}
    return {"lat", "lon"} <= roles or "position" in roles or "geometry" in roles


def parts_of(column: str, role: str, headings: Sequence[str]) -> list[str]:
    """The columns beside a coordinate's own that hold its minutes, its seconds or its hemisphere.

    >>> parts_of("Lat deg", "lat", ["Lat deg", "Lat min", "N/S", "E/W"]), parts_of("lat", "lat", ["lat", "lat_min"])
    (['Lat min', 'N/S'], [])
    """
    stem = re.sub("deg(?:rees)?$", "", plain(column))
    smaller = [f"{stem}min(?:utes)?", f"{stem}sec(?:onds)?"] if stem != plain(column) else []
    side = f"{stem}(?:ref|dir(?:ection)?|hem(?:isphere)?)|(?:{stem})?{'ns' if role == 'lat' else 'ew'}"
    return [heading for part in (*smaller, side) for heading in headings if re.fullmatch(part, plain(heading))]


def named_somehow(headings: Iterable[str]) -> list[str]:
    """Columns such as `LIC_NAME`, `public_name` and `name_of_school`."""
    worded = (heading for heading in headings if re.search("^name|^nom|name$", plain(heading)))
    return [heading for heading in worded if not roles_of(heading) and not _NOT_THE_PLACE.search(plain(heading))]
