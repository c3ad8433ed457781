"""Statements that every answer runs. SQLAlchemy takes five times as long to run one as SQLite does."""

from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Connection, Dialect, Executable

from closeup.store.database import AnyRow

Converter = Callable[[Any], Any] | None


class Prepared:
    """On SQLite it is compiled once and handed to the driver. It takes no `IN` list, and the same names each time."""

    def __init__(self, statement: Executable) -> None:
        self._statement = statement
        self._compiled: _Compiled | None = None

    def all(self, connection: Connection, values: Mapping[str, Any]) -> list[AnyRow]:
        if connection.dialect.name != "sqlite":
            result = connection.execute(self._statement, values)
            return list(result) if result.returns_rows else []
        self._compiled = self._compiled or _Compiled(self._statement, connection.dialect, list(values))
        return self._compiled.run(connection.connection.driver_connection, values)

    def first(self, connection: Connection, values: Mapping[str, Any]) -> AnyRow | None:
        return next(iter(self.all(connection, values)), None)


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, names: list[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=names)
        self._sql = compiled.string
        self._constants = compiled.construct_params(dict.fromkeys(names)) | {
            column.key: column.default.arg for column in compiled.insert_prefetch
        }
        self._inputs: list[tuple[str, Converter]] = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup
        ]
        columns = statement.exported_columns
        self._row: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]  # the names are not literal
        self._outputs: list[Converter] = [
            column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns
        ]

    def run(self, driver: Any, values: Mapping[str, Any]) -> list[Any]:
        given = self._constants | dict(values)
        arguments = [convert(given[name]) if convert else given[name] for name, convert in self._inputs]
        return [
            self._row(
                *[convert(value) if convert else value for convert, value in zip(self._outputs, row, strict=True)]
            )
            for row in driver.execute(self._sql, arguments).fetchall()
        ]
