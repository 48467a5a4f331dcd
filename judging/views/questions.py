"""The dashboard's page for the question test."""

from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from judging import presets
from judging.results.questions import compare
from judging.studies import games
from judging.views.dashboard import live_page


@staff_member_required
def results(request: HttpRequest) -> HttpResponse:
    study = games.demonstration(presets.QUESTIONS.name)
    context = {"study": study, "comparisons": compare(study)}
    return live_page(request, "questions", study.results_topic, context, False)


urlpatterns = [path("dashboard/questions/", results, name="dashboard-questions")]
