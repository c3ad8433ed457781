"""The stages of a look-up, and the learnt weights that they use."""

from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from closeup.archive import concepts, subqueries
from closeup.domain import Invalid
from closeup.settings import entries, model_folder

Stage = Literal["concepts", "subqueries", "translation", "embeddings", "copies", "ranker"]
Stages = frozenset[Stage]
STAGES: tuple[Stage, ...] = get_args(Stage)
FILE = "weights.json"

# What each stage tells the ranker, with the weight that it has when nothing is learnt. BM25 is always there.
# On SemEval's development and training splits, meaning does as well with anything from 3 to 7.
UNLEARNT: dict[Stage | None, dict[str, float]] = {
    None: {"words": 1.0, "title words": 0.0, "answer words": 0.0},
    "concepts": {"concepts": 1.0},
    "subqueries": {"subqueries": 0.5},
    "translation": {"translation": 1.0},
    "embeddings": {"meaning": 4.0},
}


class Weights(Struct, frozen=True):
    concepts: dict[str, float]
    subqueries: dict[str, float]
    rankers: dict[str, dict[str, float]]  # one for each choice of stages, under `ranker_name`

    @classmethod
    def read(cls, models: Path) -> "Weights":
        file = model_folder(models, "related") / FILE
        try:
            weights = msgspec.json.decode(file.read_bytes(), type=cls)
            if (*weights.concepts, *weights.subqueries) != (*concepts.FEATURES, *subqueries.FEATURES):
                raise msgspec.ValidationError("it names other features")
        except (OSError, msgspec.DecodeError) as error:
            raise Invalid(f"{file} cannot be used ({error}); remove its folder, or train it again.") from None
        return weights

    def write(self, models: Path) -> Path:
        (folder := models / "related").mkdir(parents=True, exist_ok=True)
        unfinished = folder / f"{FILE}.new"
        unfinished.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")
        return unfinished.replace(folder / FILE)

    def ranker(self, stages: Stages) -> dict[str, float]:
        return self.rankers.get(ranker_name(stages), unlearnt(stages)) if "ranker" in stages else unlearnt(stages)


def unlearnt(stages: Stages) -> dict[str, float]:
    return {name: weight for stage, own in UNLEARNT.items() if stage in {None, *stages} for name, weight in own.items()}


def ranker_name(stages: Stages) -> str:
    return "+".join(stage or "bm25" for stage in UNLEARNT if stage in {None, *stages})


def stages_named(names: str) -> Stages:
    given = set(entries(names.lower())) - {"bm25"}
    if unknown := given.difference(STAGES):
        raise Invalid(f"There is no stage {min(unknown)!r}; choose among bm25, {', '.join(STAGES)}.")
    return frozenset(stage for stage in STAGES if stage in given)
