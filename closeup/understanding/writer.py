"""A small transformer words the question. It takes the query's words by their numbers, so it cannot garble them."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import msgspec
from sentencepiece import SentencePieceProcessor

# One for each word of a query; a longer query than this gets the safe wording.
POINTERS = "ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿⓀⓁⓂⓃⓄⓅⓆⓇⓈⓉ"
PLURAL = "+"
MOST_STEPS = 28
_ENDINGS = ("ing", "ed", "ss", "s", "y", "er", "")
ENDING_HINTS = ("<0>", *(f"<-{ending}>" for ending in _ENDINGS))
_POINTER = re.compile(rf"([{POINTERS}])(\{PLURAL}?)")


class Draft(NamedTuple):
    words: list[str]
    chance: float


def ending_hint(word: str) -> str:
    """What the writer reads for a word that it does not know: enough to tell a number, a plural or a participle."""
    if any(map(str.isdigit, word)):
        return "<0>"
    return next(f"<-{ending}>" for ending in _ENDINGS if word.endswith(ending))


def to_source(query: list[str], known: set[str]) -> list[str]:
    return [word if word in known else ending_hint(word) for word in query[: len(POINTERS)]]


def plural(noun: str) -> str:
    if noun.endswith(("ss", "us", "x", "ch", "sh")):
        return f"{noun}es"
    return f"{noun[:-1]}ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else f"{noun.removesuffix('s')}s"


def from_target(text: str, query: list[str]) -> list[str]:
    """The words of a question, its pointers followed; none if one points past the query."""
    words = dict(zip(POINTERS, query, strict=False))
    try:
        filled = _POINTER.sub(lambda found: f" {plural(words[found[1]]) if found[2] else words[found[1]]} ", text)
    except KeyError:
        return []
    return filled.split()


class Writer:
    def __init__(self, folder: Path) -> None:
        self._known = msgspec.json.decode((folder / "source_vocabulary.json").read_bytes(), type=set[str])
        self._pieces = SentencePieceProcessor(model_file=str(folder / "pieces.model"))
        self._translator = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)

    def write(self, queries: list[list[str]], beam: int) -> list[list[Draft]]:
        """Up to `beam` drafts for each query, likeliest first."""
        results = self._translator.translate_batch(
            [to_source(query, self._known) for query in queries],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=0,
            max_decoding_length=MOST_STEPS,
            return_scores=True,
        )
        return [
            [
                Draft(from_target(self._pieces.decode_pieces(pieces), query), math.exp(score))
                for pieces, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for query, result in zip(queries, results, strict=True)
        ]
