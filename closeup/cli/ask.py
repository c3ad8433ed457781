"""`closeup ask`: a client of the public API."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from closeup.domain import Invalid, NotFound, Point, Unavailable, one_line

if TYPE_CHECKING:
    import httpx

    from closeup.questions.public import PublicAnswer, PublicQuestion

RECONNECTS = 30  # a second apart: long enough for a server to restart


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="The server to ask.")
@click.option("--near", metavar="LAT,LON", help="Where you are, or where to ask if no indexed place matches.")
@click.option("--minutes", type=click.IntRange(1, 1440), help="How long to wait; by default the subject decides.")
@click.option("--join", default="", metavar="LINK", help="A join link, or its code, for a server that needs one.")
@click.option("--json", "as_json", is_flag=True, help="Print the question, a line of JSON each time it changes.")
def ask(words: tuple[str, ...], url: str, near: str | None, minutes: int | None, join: str, as_json: bool) -> None:
    """Ask the people at a place, and print their answers as they come.

    It ends when the answers settle the question, and fails if the question closes with none.

    \b
    Example:
      closeup ask "maxwell food centre queue now"
    """
    import httpx
    import msgspec

    try:
        with httpx.Client(base_url=url, timeout=30) as http:
            token = _call(http, "POST", "/v1/devices", params={"join": join.rpartition("#join=")[2]})["token"]
            http.headers["Authorization"] = f"Bearer {token}"
            _call(http, "POST", "/v1/questions", json=_request(http, " ".join(words), near, minutes))
    except (httpx.TransportError, httpx.InvalidURL) as error:
        raise Unavailable(f"No server answers at {url} ({error}); start `closeup serve`, or give --url.") from None
    told = None
    for question in _changes(url, token):
        click.echo(msgspec.json.encode(question).decode() + "\n" if as_json else _news(told, question), nl=False)
        told = question
        if question.settled or question.state == "closed":
            break
    if not (told and told.answers):
        raise NotFound("Nobody answered in time; try again later, or wait longer with --minutes.")
    if not as_json:
        click.echo(click.style(summary(told), bold=True))


def summary(question: "PublicQuestion") -> str:
    if verdict := question.verdict:
        return f"{question.choices[verdict.choice]} ({verdict.confidence:.0%} sure)"
    return _said(question, question.answers[0])


def _request(http: "httpx.Client", query: str, near: str | None, minutes: int | None) -> dict[str, Any]:
    point = Point.parse(near, "--near") if near else None
    found = _call(http, "GET", "/v1/search", params={"q": query, "near": near or ""})
    if not (suggestion := found["suggestion"]):
        raise Invalid("This is not a question about a place right now; name the place and what you want to know.")
    request = {"text": suggestion["text"], "ttl_minutes": minutes or suggestion["ttl_minutes"]}
    if found["places"]:
        return request | {"place_id": found["places"][0]["id"]}
    if point:
        return request | point._asdict()
    raise NotFound(f"No place matches {found['place_text'] or 'here'!r}; say where it is with --near LAT,LON.")


def _call(http: "httpx.Client", method: str, path: str, **options: Any) -> Any:
    response = http.request(method, path, **options)
    kind = response.headers.get("content-type", "")
    if kind.startswith("application/problem+json"):
        raise Invalid(one_line(response.json()["detail"]))
    if not (response.is_success and kind.startswith("application/json")):
        raise Invalid(f"{http.base_url} is not a CloseUp server (it gave {response.status_code}); check --url.")
    return response.json()


def _changes(url: str, token: str) -> Iterator["PublicQuestion"]:
    """The new device's only question, each time its version grows."""
    import time
    from contextlib import suppress

    import msgspec
    from websockets.exceptions import WebSocketException
    from websockets.sync.client import connect

    from closeup.questions.public import PublicQuestion

    version = failures = 0
    while failures < RECONNECTS:
        with suppress(OSError, WebSocketException), connect(f"ws{url.rstrip('/')[len('http') :]}/v1/stream") as socket:
            socket.send(msgspec.json.encode({"type": "hello", "token": token}))
            for message in map(msgspec.json.decode, socket):
                failures = 0
                if message["type"] == "removed":
                    raise NotFound("The question has been taken down; ask the operator if you think that is a mistake.")
                if message["type"] == "question" and message["question"]["version"] > version:
                    version = message["question"]["version"]
                    yield msgspec.convert(message["question"], PublicQuestion)
        failures += 1
        time.sleep(1)
    raise Unavailable(f"The server at {url} has gone away; ask again when it is back.")


def _news(told: "PublicQuestion | None", question: "PublicQuestion") -> str:
    lines = [] if told else [click.style(one_line(question.text), bold=True)]
    if not question.answers and (told is None or told.reach != question.reach):
        lines.append("Asking people there…" if question.reach == "asking" else "Nobody is near yet; waiting…")
    known = {answer.id for answer in told.answers} if told else set()
    for answer in sorted(question.answers, key=lambda answer: answer.created_at):
        if answer.id not in known:
            where = "from the venue" if answer.by_venue else "on site" if answer.on_site else "from elsewhere"
            lines.append(f"  {answer.created_at.astimezone():%H:%M:%S}  {_said(question, answer)} ({where})")
    return "".join(f"{line}\n" for line in lines)


def _said(question: "PublicQuestion", answer: "PublicAnswer") -> str:
    choice = None if answer.choice is None else question.choices[answer.choice]
    return one_line(": ".join(filter(None, [choice, answer.text])))
