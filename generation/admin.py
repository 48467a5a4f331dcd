"""The job queues, for the site's owner, and the public pool, for any of the staff."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString, mark_safe
from unfold.admin import ModelAdmin

from generation.ink import svg
from generation.jobs import jobs
from generation.models import Job, Offer, Sample, withheld


class ReadOnly(ModelAdmin):
    """Rows that change only through actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Job)
class JobAdmin(ReadOnly):
    list_display = ["__str__", "queue", "state", "attempts", "created", "finished", "error"]
    list_filter = ["state", "queue"]
    list_before_template = "admin/generation/queues.html"
    exclude = ["asker", "claim", "result", "shows"]
    actions = ["retry"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        depths = [jobs.depth(queue) for queue in Job.Queue.values]
        return super().changelist_view(request, {"depths": depths})

    @admin.action(description="Run the failed ones again")
    def retry(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        for job in selected.filter(state=Job.State.FAILED):
            jobs.retry(job)


@admin.register(Offer)
class OfferAdmin(ReadOnly):
    list_display = ["drawing", "review", "created"]
    list_display_links = None
    list_filter = ["review"]
    fields = ["drawing", "review", "created"]
    actions = ["approve", "reject"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sample]:
        offered = super().get_queryset(request).exclude(review=Sample.Review.NONE)
        return withheld.exclude(offered.filter(hidden=False, collection=None))

    def drawing(self, sample: Sample) -> SafeString:
        return mark_safe(svg.figure(sample.ink).replace("<svg ", '<svg width="96" ', 1))

    @admin.action(description="Approve for the public pool")
    def approve(self, request: HttpRequest, selected: QuerySet[Sample]) -> None:
        selected.update(review=Sample.Review.APPROVED)

    @admin.action(description="Reject")
    def reject(self, request: HttpRequest, selected: QuerySet[Sample]) -> None:
        selected.update(review=Sample.Review.REJECTED)
