"""Limits on how often something may be asked. Each web process counts in its own memory."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import limits
from django.http import HttpRequest

from generation.web.refusals import BusyError
from generation.web.visitors import visitor_id

View = TypeVar("View", bound=Callable[..., Any])

CROWD = 200  # an address may ask this many times what one browser may: a class shares one

counts = limits.storage.MemoryStorage()
_limiter = limits.strategies.FixedWindowRateLimiter(counts)
_parse = cache(limits.parse)


def allows(name: str, rate: str, who: str, times: int = 1) -> bool:
    """Count one request, and say whether it is within `times` the `rate`, such as "60/minute"."""
    return _limiter.hit(_scaled(rate, times), name, who)


def spend(request: HttpRequest, name: str, rate: str, crowd: int = CROWD) -> None:
    """Count one request against its browser and its address. Raises BusyError past the rate."""
    if not all(allows(name, rate, who, times) for who, times in _askers(request, crowd)):
        raise BusyError("That is more than the site takes in a short time. Wait a minute.")


def is_spent(request: HttpRequest, name: str, rate: str, crowd: int = CROWD) -> bool:
    """Whether `spend` would refuse. This counts nothing."""
    askers = _askers(request, crowd)
    return not all(_limiter.test(_scaled(rate, times), name, who) for who, times in askers)


def rate_limited(name: str, rate: str) -> Callable[[View], View]:
    """Limit a view. Views that share a name share its allowance."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            spend(request, name, rate)
            return view(request, *args, **kwargs)

        return cast(View, limited)

    return decorate


def _askers(request: HttpRequest, crowd: int) -> list[tuple[str, int]]:
    return [(str(visitor_id(request)), 1), (request.META.get("REMOTE_ADDR", ""), crowd)]


def _scaled(rate: str, times: int) -> limits.RateLimitItem:
    each = _parse(rate)
    return type(each)(each.amount * times, each.multiples)
