"""The OpenAPI document as a page to read: plain HTML, with no script and nothing from another host."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

import orjson
from starlette.responses import Response

from closeup.api.openapi import Json

STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
details { border-top: 1px solid #8884; padding: .5rem 0 } summary { cursor: pointer }
th, td { padding: .2rem 1rem .2rem 0; text-align: left; vertical-align: top } small { opacity: .75 }
"""
HEADERS = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}
CONSTRAINTS = ("format", "minimum", "exclusiveMinimum", "maximum", "maxLength", "minItems", "maxItems", "default")


def page(document: bytes) -> Response:
    api = orjson.loads(document)
    routes = [(method, path, about) for path, methods in api["paths"].items() for method, about in methods.items()]
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>CloseUp's API</title><style>{STYLE}</style><main><h1>CloseUp's API</h1>"
        '<p>The same, for programs: <a href="/openapi.json">openapi.json</a>. '
        "The types named <code>…Message</code> travel on the WebSocket at <code>/v1/stream</code>.</p>"
    ]
    for tag, group in groupby(sorted(routes, key=lambda route: route[2]["tags"]), lambda route: route[2]["tags"][0]):
        parts += [f"<h2>{escape(tag.capitalize())}</h2>", *(_route(*route) for route in group)]
    parts += ["<h2>Types</h2>", *(_struct(*named) for named in sorted(api["components"]["schemas"].items()))]
    return Response("".join(parts), headers=HEADERS, media_type="text/html")


def _route(method: str, path: str, about: Json) -> str:
    rows = [("needs", escape(" or ".join(name for way in about.get("security", []) for name in way) or "nothing"))]
    rows += [
        (f"{_name(each['name'], each.get('required'))} in {each['in']}", _type(each["schema"] | each))
        for each in about["parameters"]
    ]
    bodies = {"body": about.get("requestBody"), **about["responses"]}
    for label, body in bodies.items():
        if body:
            rows.append((label, " or ".join(_type(kind["schema"]) for kind in body.get("content", {}).values())))
    title = f"<b>{method.upper()}</b> <code>{escape(path)}</code> <small>{escape(about['summary'] or '')}</small>"
    return f"<details><summary>{title}</summary>{_table(rows)}</details>"


def _struct(name: str, schema: Json) -> str:
    fields = schema.get("properties", {}).items()
    rows = [(_name(field, field in schema.get("required", [])), _type(kind)) for field, kind in fields]
    return f'<h3 id="{escape(name)}">{escape(name)}</h3><p>{escape(schema.get("description", ""))}</p>{_table(rows)}'


def _type(schema: Json) -> str:
    if name := escape(schema.get("$ref", "").rpartition("/")[2]):
        kind = f'<a href="#{name}">{name}</a>'
    elif "anyOf" in schema:
        kind = " or ".join(map(_type, schema["anyOf"]))
    elif "enum" in schema:
        kind = " or ".join(f"<code>{escape(str(value))}</code>" for value in schema["enum"])
    elif schema.get("items"):
        kind = f"array of {_type(schema['items'])}"
    else:
        kind = escape(schema.get("type", "anything"))
    notes = [f"{name} {orjson.dumps(schema[name]).decode()}" for name in CONSTRAINTS if name in schema]
    return f"{kind} <small>{escape(' '.join([*notes, schema.get('description', '')]))}</small>"


def _name(name: str, required: bool) -> str:
    return f"<code>{escape(name)}{'' if required else '?'}</code>"


def _table(rows: Iterable[tuple[str, str]]) -> str:
    return f"<table>{''.join(f'<tr><th>{label}</th><td>{value}</td></tr>' for label, value in rows)}</table>"
