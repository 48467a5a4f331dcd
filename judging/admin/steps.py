"""A study's own page in the admin: the steps from a design to results, and their buttons."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from generation.ink.errors import InputError
from generation.web import changes
from generation.web.addresses import is_private, public_url
from judging import presets
from judging.admin.base import page
from judging.design import UPLOAD
from judging.items import own_people, prompts
from judging.models import Study
from judging.results import machine_judge
from judging.results.flow import flow
from judging.results.methods import PEOPLE_SOURCES
from judging.results.state import PROLIFIC_QUERY
from judging.results.stock import stock
from judging.runner import drawing_tasks, places
from judging.stats.power import POWER, Controls, Plan, Spread, chance_to_pass
from judging.studies import games, lifecycle

ACTIONS: dict[str, Callable[[Study], None]] = {
    "build": lifecycle.make_stimuli,
    "open": lifecycle.open_study,
    "close": lifecycle.close,
}


def show(request: HttpRequest, study: Study) -> HttpResponse:
    link = public_url(request, study.get_absolute_url())
    own = study.conditions.filter(machine=UPLOAD).annotate(count=Count("outputs__samples"))
    left = stock(study)
    awaits_people = (
        study.rules.has_trials and study.plan.people == UPLOAD and not study.uploaded_people
    )
    test = presets.accuracy_test(study.preset)
    outlook = _accuracy_outlook(test) if test else _outlook(study, awaits_people)
    return page(
        request,
        "steps",
        study.title,
        study,
        test=presets.find(study.preset),
        plan=study.plan,
        people=PEOPLE_SOURCES[study.plan.people],
        people_count=own_people.drawings(study).count(),
        awaits_people=awaits_people,
        own_models=own.select_related("outputs").order_by("pk"),
        awaits_upload=awaits_people or own.filter(outputs=None).exists(),
        made=left.left if left else lifecycle.progress(study)[0],
        stock=left,
        drawings=drawing_tasks.drawings_in(study.collection_id).count(),
        flow=flow(study),
        places=study.plan.judges * max(len(study.plan.conditions), 1),
        finished=places.finishers(study).count(),
        link=link,
        is_private=is_private(link),
        prolific_link=link + PROLIFIC_QUERY,
        socket=changes.socket_url(request, study.topic),
        **outlook,
    )


def status(request: HttpRequest, study: Study) -> HttpResponse:
    made, planned = lifecycle.progress(study)
    return JsonResponse({"phase": study.phase, "made": made, "planned": planned})


@require_POST
def act(request: HttpRequest, study: Study) -> HttpResponse:
    action = request.POST.get("action", "")
    try:
        if action == "delete":
            lifecycle.delete(study)
            return redirect("admin:judging_study_changelist")
        if action == "copy":
            study = lifecycle.copy(study, cast(User, request.user))
        elif action in ACTIONS:
            ACTIONS[action](study)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("admin:judging_study_change", study.pk)


def _outlook(study: Study, awaits_people: bool) -> dict[str, Any]:
    """Whether a Turing test has its data, and enough of it to pass a perfect machine."""
    sample, data_error = _planned_sample(study)
    power = chance_to_pass(sample, study.plan.margin, Spread())
    has_enough = study.is_frozen or sample.items >= sample.trials
    return {
        "leftovers": "" if has_enough else prompts.leftovers(study),
        "sample": sample,
        "data_error": "" if awaits_people else data_error,
        "margin_points": f"{100 * study.plan.margin:g}",
        "power": power,
        "is_underpowered": power < POWER,
    }


def _accuracy_outlook(test: presets.AccuracyTest) -> dict[str, Any]:
    return {"is_accuracy_test": True, "lacks_data": not games.can_demonstrate(test)}


def _planned_sample(study: Study) -> tuple[Plan, str]:
    """The planned sample with the true count of items, and the error if their data is missing."""
    design, first = study.plan, study.conditions.first()
    planned = Plan(design.judges, design.items, design.trials, 0, Controls(design.control_trials))
    try:
        if first and study.phase in machine_judge.WITH_STIMULI:
            items = first.items.filter(is_catch=False, is_retired=False)
            clusters = list(items.values_list("cluster", flat=True))
        else:
            found = prompts.of_study(study) if first else []
            # Listing prompts reads no ink, so only reading some shows that the data is there.
            clusters = [prompt.cluster for prompt in found if found[0].people]
    except InputError as error:
        return planned, str(error)
    return replace(planned, items=len(clusters), clusters=len(set(clusters))), ""
