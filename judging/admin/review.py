"""Looking through a collection's drawings, and rejecting some."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generation.ink import svg
from generation.models import Sample
from judging.admin.base import page
from judging.models import Study
from judging.runner import drawing_tasks
from judging.studies import lifecycle

PAGE = 96  # drawings


def review(request: HttpRequest, study: Study) -> HttpResponse:
    drawn = Sample.objects.filter(collection=study.collection_id or 0, visitor__isnull=False)
    if request.method == "POST":
        shown, rejected = (
            [pk for pk in request.POST.getlist(name) if pk.isdecimal()]
            for name in ("shown", "rejected")
        )
        with transaction.atomic():
            drawn.filter(pk__in=shown).update(review=Sample.Review.NONE)
            count = drawn.filter(pk__in=rejected).update(review=Sample.Review.REJECTED)
            lifecycle.redraft_studies_using(drawn.filter(pk__in=rejected))
        messages.success(request, f"Saved, with {count} rejected on this page.")
        return redirect(request.get_full_path())
    drawings = Paginator(drawn.order_by("label", "pk"), PAGE).get_page(request.GET.get("page"))
    prompts = drawing_tasks.subjects(study.collection_id)
    subjects: dict[str, list[tuple[Sample, str]]] = {}
    for sample in drawings:
        subjects.setdefault(sample.label, []).append((sample, svg.figure(sample.ink)))
    rows = [
        (label, [svg.figure(prompt.ink) for prompt in prompts.get(label, [])], samples)
        for label, samples in subjects.items()
    ]
    return page(request, "review", "Review drawings", study, rows=rows, drawings=drawings)
