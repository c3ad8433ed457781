"""Statements that every answer runs. SQLAlchemy takes five times as long to run one as SQLite does."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Dialect, Executable

from closeup.store.database import AnyRow

Converters = list[tuple[int, Callable[[Any], Any]]]  # each with the position of the value that it converts


class Prepared:
    """On SQLite it is compiled once and handed to the driver. It takes the same names each time."""

    def __init__(self, statement: Executable) -> None:
        self._statement = statement
        self._compiled: _Compiled | None = None

    def all(self, connection: Connection, values: Mapping[str, Any]) -> list[AnyRow]:
        if connection.dialect.name != "sqlite":
            result = connection.execute(self._statement, values)
            return list(result) if result.returns_rows else []
        self._compiled = self._compiled or _Compiled(self._statement, connection.dialect, list(values))
        return self._compiled.run(connection.connection.dbapi_connection, values)

    def first(self, connection: Connection, values: Mapping[str, Any]) -> AnyRow | None:
        rows = self.all(connection, values)
        return rows[0] if rows else None


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, names: list[str]) -> None:
        self._compiled = compiled = statement.compile(dialect=dialect, column_keys=names)
        self._constants = compiled.construct_params(dict.fromkeys(names)) | {
            column.key: column.default.arg for column in compiled.insert_prefetch
        }
        self._names: list[str] = compiled.positiontup
        binds, columns = [compiled.binds[name] for name in self._names], statement.exported_columns
        self._lists = [at for at, bind in enumerate(binds) if bind.expanding][::-1]
        self._sql: dict[tuple[int, ...], str] = {}  # by the lengths of its `IN` lists
        self._inputs = _placed(bind.type.dialect_impl(dialect).bind_processor(dialect) for bind in binds)
        self._outputs = _placed(each.type.dialect_impl(dialect).result_processor(dialect, None) for each in columns)
        self._row: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]  # the names are not literal

    def run(self, driver: Any, values: Mapping[str, Any]) -> list[Any]:
        given = {**self._constants, **values}
        arguments = _converted(map(given.__getitem__, self._names), self._inputs)
        lengths: tuple[int, ...] = ()
        for at in self._lists:
            lengths += (len(arguments[at]),)
            arguments[at : at + 1] = arguments[at]
        if lengths not in self._sql:
            self._sql[lengths] = self._compiled.construct_expanded_state(given).statement
        rows = driver.execute(self._sql[lengths], arguments).fetchall()
        return rows and [self._row._make(_converted(row, self._outputs)) for row in rows]


def _placed(converters: Iterable[Callable[[Any], Any] | None]) -> Converters:
    return [(at, convert) for at, convert in enumerate(converters) if convert]


def _converted(values: Iterable[Any], converters: Converters) -> list[Any]:
    converted = list(values)
    for at, convert in converters:
        converted[at] = convert(converted[at])
    return converted
