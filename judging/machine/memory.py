"""Keeps what is worked out about a drawing for as long as the drawing lives.

The controls and each further checkpoint show the same drawings again, in other grids.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Cache by the arguments' identity, until the first of them is collected."""
    results: WeakKeyDictionary[object, dict[object, object]] = WeakKeyDictionary()

    @wraps(function)
    def recall(first: object, *rest: object) -> object:
        if rest not in (known := results.setdefault(first, {})):
            known[rest] = function(first, *rest)
        return known[rest]

    return cast(Function, recall)
