"""Events about what has been committed. Each carries state, so hearing one twice or late does no harm."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from closeup.domain import Question


class Event(Struct, frozen=True):
    pass


class QuestionSaved(Event, frozen=True):
    question: Question


class QuestionRemoved(Event, frozen=True):
    id: str


class Followed(Event, frozen=True):
    device: str
    question: Question


class Unfollowed(Event, frozen=True):
    device: str
    id: str


class TokensRevoked(Event, frozen=True):
    digests: list[str]


class DeviceErased(Event, frozen=True):
    device: str


E = TypeVar("E", bound=Event)


class Bus:
    """Delivers within one process, before `publish` returns."""

    def __init__(self) -> None:
        self._listeners: dict[type[Event], list[Callable[[Any], None]]] = defaultdict(list)

    def subscribe(self, kind: type[E], listener: Callable[[E], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, event: Event) -> None:
        for listener in self._listeners[type(event)]:
            listener(event)
