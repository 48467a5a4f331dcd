"""Queries that the ORM builds once, for the requests that a crowd makes.

Building a query takes it five to ten times as long as the database takes to answer. A function that
is decorated here returns a queryset, and is called once, with a slot for each positional argument
but None. It may only pass these on to the ORM. Keyword arguments are built into the query.

PostgreSQL takes longer to plan these queries than to run them, so it is asked to keep its plans.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from types import NoneType
from typing import Any, ParamSpec
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import QuerySet

Arguments = ParamSpec("Arguments")

PLAN_SECONDS = 10  # a plan that suits an empty table must not outlast a crowd's arrival
FIELDS: dict[type, models.Field] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    UUID: models.UUIDField(),
    datetime: models.DateTimeField(),
}
ADAPTED = (UUID, datetime)  # each database stores these in its own way


def rows(build: Callable[Arguments, QuerySet]) -> Callable[Arguments, list[Any]]:
    """For a `values_list`. The result is a list of tuples."""
    return _prepared(build, _Statement.rows)


def records(build: Callable[Arguments, QuerySet]) -> Callable[Arguments, list[Any]]:
    """For a queryset of whole models, with at most one level of `select_related`."""
    return _prepared(build, _Statement.records)


def write(sql: str, *values: object) -> int:
    """Run an UPDATE or INSERT, and return how many rows it wrote."""
    with _executed(sql, values) as cursor:
        return cursor.rowcount


def refresh(record: models.Model, found: list[Any]) -> None:
    """As `refresh_from_db`, given the result of a query for the record."""
    if not found:
        raise record.DoesNotExist  # type: ignore[attr-defined]
    vars(record).update(vars(found[0]))


def _prepared(build: Callable[..., QuerySet], read: Callable[..., list[Any]]) -> Any:
    @cache
    def statement(*types: type, **constants: object) -> _Statement:
        slots = (None if t is NoneType else _Slot(n, FIELDS[t]) for n, t in enumerate(types))
        return _Statement.of(build(*slots, **constants))

    return lambda *values, **constants: read(statement(*map(type, values), **constants), values)


@contextmanager
def _executed(sql: str, values: Sequence[object]) -> Iterator[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    adapted: list[Any] = [
        FIELDS[type(value)].get_db_prep_value(value, database) if type(value) in ADAPTED else value
        for value in values
    ]
    is_postgresql = database.vendor == "postgresql"
    with _planning_cursor(database) if is_postgresql else database.cursor() as cursor:
        if is_postgresql:
            sql = f"{_numbered(sql, len(values))} -- {time.monotonic() // PLAN_SECONDS}"
        cursor.execute(sql, adapted)
        yield cursor


def _planning_cursor(database: Any) -> Any:
    """One that sends the values apart. Django's own puts them into the query's text."""
    from psycopg import RawCursor

    database.close_if_health_check_failed()
    database.ensure_connection()
    return database._prepare_cursor(RawCursor(database.connection))


@cache
def _numbered(sql: str, count: int) -> str:
    return sql % tuple(f"${number + 1}" for number in range(count))


class _Slot(models.Expression):
    def __init__(self, number: int, field: models.Field) -> None:
        super().__init__(field)
        self.number = number

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


@dataclass(frozen=True)
class _Statement:
    sql: str
    parameters: tuple[Any, ...]
    compiler: Any
    converters: dict[int, Any]

    @classmethod
    def of(cls, queryset: QuerySet) -> "_Statement":
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        if compiler.connection.vendor == "postgresql":  # so that a plan can use the constants
            sql %= tuple(_placeholder_or_literal(each, compiler.connection) for each in parameters)
            parameters = [each for each in parameters if type(each) is _Slot]
        columns = [column for column, *_ in compiler.select]
        return cls(sql, tuple(parameters), compiler, compiler.get_converters(columns))

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        filled = [values[each.number] if type(each) is _Slot else each for each in self.parameters]
        with _executed(self.sql, filled) as cursor:
            found = cursor.fetchall()
        if not self.converters:
            return found
        return list(map(tuple, self.compiler.apply_converters(found, self.converters)))

    def records(self, values: tuple[Any, ...]) -> list[Any]:
        return [_record(self.compiler.klass_info, row) for row in self.rows(values)]


def _placeholder_or_literal(parameter: object, database: Any) -> str:
    if type(parameter) is _Slot:
        return "%s"
    return database.ops.compose_sql("%s", [parameter]).replace("%", "%%")


def _record(layout: dict[str, Any], row: tuple[Any, ...]) -> models.Model:
    own = [row[column] for column in layout["select_fields"]]
    record = layout["model"].from_db(DEFAULT_DB_ALIAS, None, own)
    for related in layout.get("related_klass_infos", ()):
        related["local_setter"](record, _record(related, row))
    return record
