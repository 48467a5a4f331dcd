"""The list of a researcher's studies, and the addresses of the pages that set one up."""

from collections.abc import Callable
from functools import wraps

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from judging import access, presets
from judging.admin import design, pay, power, review, start, steps, upload
from judging.admin.base import ResearchersAdmin
from judging.models import Study
from judging.runner import places

View = Callable[..., HttpResponse]

STUDY_PAGES: dict[str, View] = {
    "change": steps.show,
    "status": steps.status,
    "act": steps.act,
    "design": design.edit,
    "upload": upload.receive,
    "people": upload.receive_people,
    "review": review.review,
    "pay": pay.show,
    "returned": pay.returned,
}


def _with_own_study(view: View) -> View:
    @wraps(view)
    def found(request: HttpRequest, pk: int) -> HttpResponse:
        return view(request, get_object_or_404(access.managed(request), pk=pk))

    return found


@admin.register(Study)
class StudyAdmin(ResearchersAdmin):
    list_display = ("title", "test", "kind", "phase", "finished", "created_at")
    search_fields = ("title",)
    ordering = ("-pk",)
    list_before_template = "admin/judging/list_links.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return access.managed(request).order_by("-pk")

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, tuple[str, View]] = {
            "changelist": ("", self.changelist_view),
            "add": ("add/", start.new),
            "power": ("power/", power.calculator),
            **{name: (f"<int:pk>/{name}/", _with_own_study(v)) for name, v in STUDY_PAGES.items()},
        }
        return [
            path(route, self.admin_site.admin_view(view), name=f"judging_study_{name}")
            for name, (route, view) in views.items()
        ]

    @admin.display(ordering="preset")
    def test(self, study: Study) -> str:
        return presets.find(study.preset).title

    def finished(self, study: Study) -> int:
        return places.finishers(study).count()
