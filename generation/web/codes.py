"""Keeps the short codes of rooms and classes from being found by trial.

Past the limit on misses no code is looked up at all, or the right one would still stand out. A
cookie lists the codes that a browser has used, so those inside carry on whatever others type.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpRequest, HttpResponse

from generation.models.collection import as_code
from generation.web import rates, visitors
from generation.web.refusals import BusyError, UnknownCodeError

MISSES = "20/minute"
CROWD = 15  # times as many for an address, so that everyone in a large class may mistype once
COOKIE = "codes"
MOST_KEPT = 20  # codes in the cookie
TOO_MANY = "Too many wrong codes have been tried from here. Wait a minute, and try again."


def guarded(view: rates.View) -> rates.View:
    """For a view that takes a `code`, and raises UnknownCodeError for a wrong one."""

    @wraps(view)
    def limited(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
        return attempt(request, code, lambda: view(request, code, **arguments))

    return cast(rates.View, limited)


def attempt(request: HttpRequest, typed: str, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """What `respond` gives, unless the code is new to a browser that has missed too often."""
    if as_code(typed) in _known(request):
        return respond()
    if rates.is_spent(request, COOKIE, MISSES, CROWD):
        raise BusyError(TOO_MANY)
    try:
        return remember(request, typed, respond())
    except UnknownCodeError:
        count_miss(request)
        raise


def count_miss(request: HttpRequest) -> None:
    rates.spend(request, COOKIE, MISSES, CROWD)


def remember(request: HttpRequest, typed: str, response: HttpResponse) -> HttpResponse:
    """The response, which also lets this browser use the code from now on."""
    codes = [as_code(typed), *_known(request)][:MOST_KEPT]
    visitors.set_cookie(response, COOKIE, visitors.sign_for(request, COOKIE, ".".join(codes)))
    return response


def _known(request: HttpRequest) -> list[str]:
    listed = visitors.unsign(visitors.visitor_id(request), COOKIE, request.COOKIES.get(COOKIE, ""))
    return listed.split(".") if listed else []
