"""The dashboard's page for the question test."""

from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from judging import presets
from judging.results import accuracy
from judging.results.records import Records
from judging.studies import games
from judging.views.dashboard import live_page


@staff_member_required
def results(request: HttpRequest) -> HttpResponse:
    study = games.demonstration(presets.QUESTIONS.name)
    found = accuracy.summarise(study, presets.QUESTIONS, Records.of(study))
    context = {"study": study, "comparisons": found.comparisons}
    return live_page(request, "questions", study.results_topic, context, False)


urlpatterns = [path("dashboard/questions/", results, name="dashboard-questions")]
