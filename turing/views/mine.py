"""One page of all that a visitor has made or joined, newest first, with a way to delete each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from pydantic import BaseModel, Field

from generation.ink.framing import framed
from generation.models import Collection, Job, Result, Sample
from generation.tasks.invent import invent
from generation.views import draw, made, rooms
from generation.web.cards import Card
from generation.web.payloads import read_form
from generation.web.rates import rate_limited
from generation.web.visitors import visitor_id
from judging import access, kinds
from judging.models import Participant, Study
from judging.runner import rounds
from judging.views import games

PAGE = 12  # things on a shelf; whole rows of two, three, four or six
NEWEST = 2**63 - 1
PHASES = {Study.Phase.OPEN: "Open for judging", Study.Phase.REVEALED: "Revealed"}


@dataclass(frozen=True)
class Thing:
    card: Card
    address: str
    note: str
    created: datetime
    delete: str = ""  # where to post, if it is this visitor's to delete
    question: str = "Delete this for good?"

    @property
    def age(self) -> str:
        is_new = timezone.now() - self.created < timedelta(minutes=1)
        return "just now" if is_new else f"{timesince(self.created, depth=1)} ago"


@dataclass(frozen=True)
class Shelf:
    """One sort of thing. Its rows must be found through the visitor's own index."""

    name: str
    heading: str
    rows: Callable[[HttpRequest], QuerySet]
    thing: Callable[[HttpRequest, Any], Thing]

    def page(self, request: HttpRequest, before: int) -> dict[str, Any]:
        rows = list(self.rows(request).filter(pk__lt=before).order_by("-pk")[: PAGE + 1])
        return {
            "name": self.name,
            "heading": self.heading,
            "things": [self.thing(request, row) for row in rows[:PAGE]],
            "older": rows[PAGE - 1].pk if len(rows) > PAGE else None,
        }


class Paging(BaseModel):
    shelf: str = ""
    before: int = Field(NEWEST, ge=0, le=NEWEST)


@require_safe
@never_cache
@rate_limited("mine", "60/minute")
def mine(request: HttpRequest) -> HttpResponse:
    paging = read_form(request.GET, Paging)
    pages = (
        each.page(request, paging.before) for each in SHELVES if paging.shelf in ("", each.name)
    )
    shelves = [page for page in pages if page["things"]]
    return render(request, "mine.html", {"shelves": shelves, "is_paged": bool(paging.shelf)})


def _games(request: HttpRequest) -> QuerySet[Study]:
    joined = Participant.objects.filter(visitor=visitor_id(request))
    started = kinds.where(lambda rules: rules.game is not None)
    numbers = [n for n, kind in joined.values_list("study", "study__kind") if kind in started]
    hosted = access.hosted(request).values_list("pk", flat=True)
    return Study.objects.filter(pk__in=[*numbers, *hosted])


def _game(request: HttpRequest, study: Study) -> Thing:
    card, phase = games.card(study), _standing(request, study)
    if not access.hosted(request).filter(pk=study.pk).exists():
        return Thing(card, study.get_absolute_url(), f"You joined · {phase}", study.created_at)
    route = "judging:projector" if study.rules.has_projector else "judging:study"
    address, delete = (reverse(name, args=[study.key]) for name in (route, "judging:delete"))
    question = f"Delete this {card.title.lower()} for good, with all its drawings and answers?"
    if study.rules.has_projector and study.collection:
        card = replace(card, title=f"{card.title} {study.collection.code}")
    return Thing(card, address, phase, study.created_at, delete, question)


def _standing(request: HttpRequest, study: Study) -> str:
    """How far a game has got. One that is played alone has no reveal, and ends with a score."""
    if study.rules.has_result_pages:
        player = study.participants.filter(visitor=visitor_id(request)).first()
        if not (played := rounds.finished(player) if player else []):
            return "Unfinished"
        return f"{played[-1].score.right} of {played[-1].score.answered} right"
    return PHASES.get(Study.Phase(study.phase), "Still drawing")


def _room(request: HttpRequest, room: Collection) -> Thing:
    wall, delete = (reverse(f"generation:{to}", args=[room.code]) for to in ("wall", "room-delete"))
    question = "Delete this room for good, with everyone’s drawings in it?"
    note = "Open" if room.is_open else "Closed"
    return Thing(rooms.card(room), wall, note, room.created, delete, question)


def _drawings(request: HttpRequest) -> QuerySet[Sample]:
    return draw.drawn_by(request).select_related("collection")


def _drawing(request: HttpRequest, sample: Sample) -> Thing:
    address, delete = (
        reverse(f"generation:{to}", args=[sample.key]) for to in ("shared", "delete")
    )
    title = f"In room {sample.collection.code}" if sample.collection else "A drawing"
    note = "Hidden" if sample.hidden else ""
    return Thing(Card(title, [framed(sample.ink)]), address, note, sample.created, delete)


def _inventions(request: HttpRequest) -> QuerySet[Result]:
    return made.made_by(request).filter(job__kind=invent.name)


def _other_results(request: HttpRequest) -> QuerySet[Result]:
    return made.made_by(request).exclude(job__kind=invent.name)


def _result(request: HttpRequest, result: Result) -> Thing:
    note = "Shared" if result.is_shared else "Private"
    if result.job.state == Job.State.FAILED:
        note = "It did not work"
    delete = reverse("generation:made-delete", args=[result.key])
    return Thing(made.card(result), result.get_absolute_url(), note, result.created, delete)


SHELVES = (
    Shelf("games", "Duels, classes and practice", _games, _game),
    Shelf("rooms", "Rooms", rooms.hosted_by, _room),
    Shelf("drawings", "Drawings", _drawings, _drawing),
    Shelf("inventions", "Inventions", _inventions, _result),
    Shelf("results", "Guesses and answers", _other_results, _result),
)

urlpatterns = [path("mine/", mine, name="mine")]
