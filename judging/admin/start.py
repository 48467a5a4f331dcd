"""A new study, from a preset."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging import kinds, presets
from judging.admin.base import Form, page
from judging.design import Design
from judging.presets import TuringTest
from judging.studies import lifecycle


@dataclass(frozen=True)
class Start:
    """One way to begin, and the design that it gives a test."""

    label: str
    design: Callable[[TuringTest], Design]
    kind: kinds.Rules = kinds.STUDY


STARTS = {
    "own": Start(
        "My own model: download the prompts, and upload what it makes of them",
        TuringTest.own_model_design,
    ),
    "built-in": Start(
        "Built-in models: BPL, its lesions, or an installed generator", TuringTest.design
    ),
    "replication": Start("An exact replication, on the 2015 stimuli", TuringTest.replication),
    "collection": Start(
        "No judging yet: collect people's drawings for this test",
        TuringTest.collection_design,
        kinds.COLLECTION,
    ),
}


def _test_choices() -> list[tuple[str, str]]:
    tests = presets.turing_tests().values()
    return [(test.name, f"{test.title}: “{test.question}”") for test in tests]


class StartForm(Form):
    title = forms.CharField(max_length=200, help_text="Participants see it, so keep it neutral.")
    test = forms.ChoiceField(
        choices=_test_choices,
        initial=presets.EXEMPLARS.name,
        widget=forms.RadioSelect,
    )
    start = forms.ChoiceField(
        label="Start from",
        choices=[(name, start.label) for name, start in STARTS.items()],
        initial="own",
        widget=forms.RadioSelect,
    )


def new(request: HttpRequest) -> HttpResponse:
    form = StartForm(request.POST or None)
    if not form.is_valid():
        return page(request, "start", "New study", form=form)
    title, test = form.cleaned_data["title"], presets.find_test(form.cleaned_data["test"])
    start = STARTS[form.cleaned_data["start"]]
    owner = cast(User, request.user)
    study = lifecycle.create(owner, title, test.name, start.design(test), start.kind)
    return redirect("admin:judging_study_change", study.pk)
