"""What the pages whose results are kept have in common. `made.py` serves their addresses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from generation.jobs import jobs
from generation.models import Result
from generation.web.addresses import public_url
from generation.web.cards import Card
from generation.web.visitors import visitor_id


@dataclass(frozen=True)
class Page:
    """A page that can open on one of its results."""

    template: str
    context: Callable[[], Mapping[str, Any]]
    kinds: tuple[jobs.Kind, ...]
    first: Callable[[HttpRequest, Result], dict[str, Any]]  # the reply, with what was asked
    card: Callable[[Result], Card]
    about: str  # for a link's preview


def describe(request: HttpRequest, result: Result) -> dict[str, Any]:
    """What made.js needs."""

    def address(name: str) -> str:
        return reverse(f"generation:made-{name}", args=[result.key])

    own = {"share": address("share"), "delete": address("delete")}
    return {
        "address": result.get_absolute_url(),
        "link": public_url(request, result.get_absolute_url()),
        "picture": address("picture"),
        "is_shared": result.is_shared,
        "own": own if result.visitor_id == visitor_id(request) else None,
    }
