"""Queries that the ORM builds once, for the requests that a crowd makes.

Building a query takes it five to ten times as long as the database takes to answer. A function that
is decorated here returns a queryset, and is called once, with a slot for each positional argument
but None. It may only pass these on to the ORM. Keyword arguments are built into the query.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from types import NoneType
from typing import Any, ParamSpec
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import QuerySet

Arguments = ParamSpec("Arguments")

FIELDS: dict[type, models.Field] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    UUID: models.UUIDField(),
    datetime: models.DateTimeField(),
}


def rows(build: Callable[Arguments, QuerySet]) -> Callable[Arguments, list[Any]]:
    """For a `values_list`. The result is a list of tuples."""
    return _prepared(build, _Statement.rows)


def records(build: Callable[Arguments, QuerySet]) -> Callable[Arguments, list[Any]]:
    """For a queryset of whole models, with at most one level of `select_related`."""
    return _prepared(build, _Statement.records)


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
        columns = [column for column, *_ in compiler.select]
        return cls(sql, tuple(parameters), compiler, compiler.get_converters(columns))

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        filled = [
            each.output_field.get_db_prep_value(values[each.number], database)
            if type(each) is _Slot
            else each
            for each in self.parameters
        ]
        with database.cursor() as cursor:
            cursor.execute(self.sql, filled)
            found = cursor.fetchall()
        if not self.converters:
            return found
        return list(map(tuple, self.compiler.apply_converters(found, self.converters)))

    def records(self, values: tuple[Any, ...]) -> list[Any]:
        return [_record(self.compiler.klass_info, row) for row in self.rows(values)]


def _record(layout: dict[str, Any], row: tuple[Any, ...]) -> models.Model:
    own = [row[column] for column in layout["select_fields"]]
    record = layout["model"].from_db(DEFAULT_DB_ALIAS, None, own)
    for related in layout.get("related_klass_infos", ()):
        related["local_setter"](record, _record(related, row))
    return record
