"""A study's downloads."""

from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from judging import access
from judging.downloads import attachment, table, zipped
from judging.results import export, pay
from judging.studies import uploads


@staff_member_required
def everything(request: HttpRequest, key: str) -> StreamingHttpResponse:
    with_ids = "ids" in request.GET
    study = get_object_or_404((access.owned if with_ids else access.readable)(request), key=key)
    return attachment(zipped(export.files(study, with_ids)), study.title, ".zip")


@staff_member_required
def prompts(request: HttpRequest, key: str) -> StreamingHttpResponse:
    study = get_object_or_404(access.owned(request), key=key)
    return attachment(zipped(uploads.prompt_files(study)), study.title, "-inputs.zip")


@staff_member_required
def pay_list(request: HttpRequest, key: str) -> StreamingHttpResponse:
    study = get_object_or_404(access.owned(request), key=key)
    return attachment(table(pay.COLUMNS, pay.rows(study)), study.title, "-pay.csv")


urlpatterns = [
    path("dashboard/studies/<slug:key>/export/", everything, name="study-export"),
    path("dashboard/studies/<slug:key>/prompts/", prompts, name="study-prompts"),
    path("dashboard/studies/<slug:key>/pay/", pay_list, name="study-pay-list"),
]
