"""The dashboard's page for the law of the pen."""

from django.contrib.admin.views.decorators import staff_member_required
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from generation import registry
from generation.ink import public_data
from generation.models import Collection, Sample
from generation.web.visitors import visitor_id
from judging.results import pen_jobs
from judging.results.pen import Panel
from judging.views.dashboard import live_page

LISTED = 30  # collections: the newest


@staff_member_required
def laws(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    chosen = None if pk is None else get_object_or_404(_own_collections(request), pk=pk)
    panels = _of_pointers(chosen) if chosen else _of_people_and_generators()
    drawn_in = Exists(Sample.objects.filter(collection=OuterRef("pk")).exclude(pointer=""))
    listed = _own_collections(request).filter(drawn_in).order_by("-pk")[:LISTED]
    context = {"panels": panels, "chosen": chosen, "collections": listed}
    return live_page(request, "pen", pen_jobs.TOPIC, context, False)


def _of_pointers(collection: Collection) -> list[Panel]:
    found = pen_jobs.of_pointers(collection)
    return [Panel(f"Drawn by {kind}", "people", job) for kind, job in found.items()]


def _of_people_and_generators() -> list[Panel]:
    if not public_data.present(public_data.STROKES):
        return []
    people = Panel("People, in Omniglot", "people", pen_jobs.of_people())
    models = ((registry.find(name), job) for name, job in pen_jobs.of_generators().items())
    return [people, *(Panel(model.title, "machine", job, model.summary) for model, job in models)]


def _own_collections(request: HttpRequest) -> QuerySet[Collection]:
    hosted_here = Q(host=visitor_id(request), owner=None)  # an owner's stay with their account
    return Collection.objects.filter(Q(owner=request.user.pk) | hosted_here)


urlpatterns = [
    path("dashboard/pen/", laws, name="dashboard-pen"),
    path("dashboard/pen/<int:pk>/", laws, name="dashboard-pen-collection"),
]
