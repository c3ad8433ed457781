"""One need's game, from its aspects, its labels and its line. Nothing else is remembered between moves."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from statistics import fmean
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from closeup.archive.engine import Engine
from closeup.labelling import aspects
from closeup.labelling.aspects import POOL_DEPTH, Aspect
from closeup.labelling.plane import Plane

Use = Literal["training", "validation"]

FIELD_DEPTH = 40  # of each aspect's results, which are the items on the plane
NEIGHBOURS = 20  # that join them for each relevant item found
# Being like the relevant says more than being unlike the rest. On Cranfield queries that the benchmark leaves out, this
# needs 40% fewer judgments than the diagonal.
FIRST_SLOPE = 4.0
FIRST_CALLED = 5  # items that the line starts by calling relevant
POINTS_A_FIND, POINTS_FOR_THE_LINE = 10, 100


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    """y = slope · x + intercept. What lies below it is called relevant."""

    slope: Annotated[float, Meta(ge=0, le=100)] = FIRST_SLOPE
    intercept: Annotated[float, Meta(ge=-200, le=200)] = 0.0

    def margin(self, x: float, y: float) -> float:
        return self.slope * x + self.intercept - y


class Label(NamedTuple):
    relevant: bool
    use: Use


class Item(Struct, frozen=True):
    id: str
    x: float
    y: float
    pooled: Annotated[bool, Meta(description="Whether it is a pseudo-judgment: among some aspect's top ten.")]
    relevant: bool | None
    use: Use | None


class AspectBar(Aspect, frozen=True):
    found: int
    unseen: Annotated[int, Meta(description="How many of its top results have no label yet.")]
    next: Annotated[str | None, Meta(description="The first of those.")]


class Score(Struct, frozen=True):
    found: int
    validated: int
    right: Annotated[int, Meta(description="Validation points on their own side of the line.")]
    points: int


class Round(Struct, frozen=True):
    aspects: list[AspectBar]
    items: list[Item]
    score: Score
    to_train: Annotated[str | None, Meta(description="The unlabelled item that lies furthest on the relevant side.")]
    to_validate: Annotated[str | None, Meta(description="One drawn by lot, from each side of the line in turn.")]


def open_game(engine: Engine, need: str) -> tuple[list[Aspect], Line]:
    asked = aspects.propose(engine, need)
    margins = sorted(
        (Line().margin(item.x, item.y) for item in deal(engine, need, asked, {}, Line()).items), reverse=True
    )
    either_side = margins[: FIRST_CALLED + 1][-2:]
    return asked, Line(intercept=-fmean(either_side or [0]))


def deal(engine: Engine, need: str, asked: Sequence[Aspect], by_key: Mapping[int, Label], line: Line) -> Round:
    index = engine.index
    labels = {index.row_of[key]: label for key, label in by_key.items() if key in index.row_of}
    training = {row: label.relevant for row, label in labels.items() if label.use == "training"}
    results = [aspects.found_by(engine, aspect.text, FIELD_DEPTH) for aspect in asked]
    pooled = aspects.pool(results)
    rows = sorted({*labels, *(row for found in results for row in found), *around(engine, training)})
    points = Plane(engine, need, rows).points(pooled, training).tolist() if rows else []
    items = [
        Item(index[row].id, round(x, 4), round(y, 4), row in pooled, *labels.get(row, (None, None)))
        for row, (x, y) in zip(rows, points, strict=True)
    ]
    bars = []
    for aspect, found in zip(asked, results, strict=True):
        unseen = [index[row].id for row in found[:POOL_DEPTH] if row not in labels]
        bars.append(AspectBar(aspect.text, aspect.kind, len(found[:POOL_DEPTH]), len(unseen), next(iter(unseen), None)))
    return Round(bars, items, score(items, line), to_train(items, line), _to_validate(items, line))


def around(engine: Engine, training: Mapping[int, bool]) -> list[int]:
    """What lies near each relevant item, which no aspect may have found."""
    index = engine.index
    finds = index.cloud.at([row for row, relevant in training.items() if relevant])
    return [row for vector in finds for row in index.cloud.nearest(vector, NEIGHBOURS)]


def to_train(items: Sequence[Item], line: Line) -> str | None:
    best = max((item for item in items if item.use is None), key=lambda item: line.margin(item.x, item.y), default=None)
    return best.id if best else None


def score(items: Sequence[Item], line: Line) -> Score:
    """Each class counts half, and one miss is assumed in each, so the line earns its points only by being tested."""
    right = {
        side: [
            (line.margin(item.x, item.y) > 0) == side
            for item in items
            if item.use == "validation" and item.relevant == side
        ]
        for side in (True, False)
    }
    accuracy = sum(sum(marks) / (len(marks) + 1) for marks in right.values()) / 2
    found, marks = sum(item.relevant is True for item in items), right[True] + right[False]
    return Score(found, len(marks), sum(marks), POINTS_A_FIND * found + round(POINTS_FOR_THE_LINE * accuracy))


def _to_validate(items: Sequence[Item], line: Line) -> str | None:
    """A draw from all the items would hardly ever meet a relevant one."""
    is_below = sum(item.use == "validation" for item in items) % 2 == 0

    def lot(item: Item) -> tuple[bool, bytes]:
        return (line.margin(item.x, item.y) > 0) != is_below, blake2b(item.id.encode()).digest()

    drawn = min((item for item in items if item.use is None), key=lot, default=None)
    return drawn.id if drawn else None
