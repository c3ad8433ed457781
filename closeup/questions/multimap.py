"""An index from each key to a set of values, which keeps no key once its set is empty."""

from collections.abc import Hashable, Set
from typing import Generic, TypeVar

V = TypeVar("V", bound=Hashable)


class MultiMap(Generic[V]):
    def __init__(self) -> None:
        self._sets: dict[str, set[V]] = {}

    def __getitem__(self, key: str) -> Set[V]:
        return self._sets.get(key) or frozenset()

    def keys(self) -> list[str]:
        return list(self._sets)

    def add(self, key: str, value: V) -> None:
        self._sets.setdefault(key, set()).add(value)

    def discard(self, key: str, value: V) -> None:
        if values := self._sets.get(key):
            values.discard(value)
            if not values:
                del self._sets[key]
