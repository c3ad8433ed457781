"""The bus of one process."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, TypeVar

from sqlalchemy import Connection

from closeup.bus.events import Event, Lasting
from closeup.domain import HOUR
from closeup.store.database import Database, P

REMEMBERED_S = HOUR  # as long as a position lasts, which is the last thing that a missed event could leave wrong

E = TypeVar("E", bound=Event)
L = TypeVar("L", bound=Lasting)


class Bus:
    def __init__(self) -> None:
        self._listeners: dict[type[Event], list[Callable[[Any], None]]] = defaultdict(list)

    def subscribe(self, kind: type[E], listener: Callable[[E], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, event: Event) -> None:
        """This process's listeners have heard the event by the time this returns."""
        for listener in self._listeners[type(event)]:
            listener(event)

    async def commit(
        self,
        database: Database,
        work: Callable[Concatenate[Connection, P], Sequence[Event]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Write `work`, and then publish the events that it returns."""

        def remembering(connection: Connection) -> list[Event]:
            events = work(connection, *args, **kwargs)
            return [self.remember(connection, event) if isinstance(event, Lasting) else event for event in events]

        for event in await database.write(remembering):
            self.publish(event)

    def remember(self, connection: Connection, event: L) -> L:
        """Keep an event, which is yet to be published, for nodes that miss it. One process misses nothing."""
        return event
