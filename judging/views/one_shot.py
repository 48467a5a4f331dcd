"""The dashboard's page for the one-shot trials."""

from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from judging import presets
from judging.results import accuracy
from judging.results.records import Records
from judging.studies import games
from judging.views.dashboard import live_page


@staff_member_required
def results(request: HttpRequest) -> HttpResponse:
    if not games.can_demonstrate(presets.ONE_SHOT):
        return render(request, "dashboard/one_shot.html")
    study = games.demonstration(presets.ONE_SHOT.name)
    found = accuracy.summarise(study, presets.ONE_SHOT, Records.of(study)).overall
    paper = 1 - presets.ONE_SHOT.papers_people
    context = {"study": study, "errors": found and found.errors, "paper": paper}
    return live_page(request, "one_shot", study.results_topic, context, False)


urlpatterns = [path("dashboard/one-shot/", results, name="dashboard-one-shot")]
