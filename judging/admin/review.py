"""Looking through a collection's drawings, and rejecting some."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from generation.ink import svg
from generation.models import Sample
from judging.admin.base import page
from judging.models import Study, TextPrompt
from judging.runner import drawing_tasks
from judging.studies import withdrawal

PAGE = 96  # drawings


def review(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        shown, rejected = (
            [int(pk) for pk in request.POST.getlist(name) if pk.isdecimal()]
            for name in ("shown", "rejected")
        )
        count = withdrawal.reject(study, shown, rejected)
        messages.success(request, f"Saved that page, with {count} rejected.")
        return redirect(_next_page(request, study))
    drawn = drawing_tasks.handed_in(study.collection_id)
    drawings = Paginator(drawn.order_by("label", "pk"), PAGE).get_page(request.GET.get("page"))
    prompts = drawing_tasks.subjects(study.collection_id)
    texts = TextPrompt.by_label(study.collection_id)
    subjects: dict[str, list[tuple[Sample, str]]] = {}
    for sample in drawings:
        subjects.setdefault(sample.label, []).append((sample, svg.figure(sample.ink)))
    rows = [
        (
            texts.get(label, label),
            [svg.figure(prompt.ink) for prompt in prompts.get(label, [])],
            samples,
        )
        for label, samples in subjects.items()
    ]
    return page(request, "review", "Review drawings", study, rows=rows, drawings=drawings)


def _next_page(request: HttpRequest, study: Study) -> str:
    """Every button saves the ticks, and then goes where it says."""
    if "back" in request.POST:
        return reverse("admin:judging_study_change", args=[study.pk])
    number = request.POST.get("page") or request.GET.get("page", "1")
    return reverse("admin:judging_study_review", args=[study.pk], query={"page": number})
