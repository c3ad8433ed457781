"""The label game, for the operator."""

from msgspec import Struct
from starlette.responses import Response

from closeup.api.endpoints import Operations
from closeup.archive.shown import Related
from closeup.labelling import exports
from closeup.labelling.game import ItemId, Judgment, Need, NeedChanges, NeedSummary, NewNeed
from closeup.services import Services

operations = Operations()


class ItemQuery(Struct, frozen=True):
    item: ItemId


class NeedList(Struct, frozen=True):
    needs: list[NeedSummary]


@operations.route("GET", "/v1/admin/needs", access="admin")
async def list_needs(services: Services) -> NeedList:
    """List the label game's needs, the newest first."""
    return NeedList(await services.game.needs())


@operations.route("POST", "/v1/admin/needs", access="admin", status=201)
async def start_need(services: Services, body: NewNeed, now: float) -> Need:
    """Start a game for something that people search for. Its aspects are proposed."""
    return await services.game.start(body, now)


@operations.route("GET", "/v1/admin/needs/{id}", access="admin")
async def get_need(services: Services, id: str) -> Need:
    """Get a game as it stands."""
    return await services.game.get(id)


@operations.route("PUT", "/v1/admin/needs/{id}", access="admin")
async def change_need(services: Services, id: str, body: NeedChanges) -> Need:
    """Move the line, edit the aspects or change the budget."""
    return await services.game.change(id, body)


@operations.route("DELETE", "/v1/admin/needs/{id}", access="admin")
async def remove_need(services: Services, id: str) -> None:
    """Remove a need with its labels."""
    await services.game.remove(id)


@operations.route("PUT", "/v1/admin/needs/{id}/labels", access="admin")
async def give_label(services: Services, id: str, body: Judgment) -> Need:
    """Spend one of the budget on an item. Correcting a label is free."""
    return await services.game.judge(id, body)


@operations.route("DELETE", "/v1/admin/needs/{id}/labels", access="admin")
async def take_label_back(services: Services, id: str, query: ItemQuery) -> Need:
    """Take a label back, and its cost."""
    return await services.game.take_back(id, query.item)


@operations.route("GET", "/v1/admin/items/{id:path}", access="admin")
async def get_item(services: Services, id: str) -> Related:
    """Read an item of a game."""
    return await services.game.item(id)


@operations.route("GET", "/v1/admin/labels.qrels", access="admin")
async def export_qrels(services: Services) -> Response:
    """Download every label as TREC qrels."""
    return _download(await services.database.read(exports.qrels), "text/plain")


@operations.route("GET", "/v1/admin/labels.jsonl", access="admin")
async def export_cases(services: Services) -> Response:
    """Download every label as a file for `closeup train related`."""
    return _download(await services.database.read(exports.cases), "application/jsonl")


def _download(content: str | bytes, media_type: str) -> Response:
    return Response(
        content, headers={"Content-Disposition": "attachment", "Cache-Control": "no-store"}, media_type=media_type
    )
