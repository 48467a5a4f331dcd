"""A new study, from a preset."""

from typing import cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging import presets
from judging.admin.base import Form, page
from judging.design import UPLOAD, Arm, Design
from judging.models import Study
from judging.studies import lifecycle

OWN_MODEL_ITEMS = 200
STARTS = {
    "own": "My own model: download the prompts, and upload what it makes of them",
    "built-in": "Built-in models: BPL, its lesions, or an installed generator",
    "replication": "An exact replication, on the 2015 stimuli",
    "collection": "No judging yet: collect people's drawings for this test",
}


class StartForm(Form):
    title = forms.CharField(max_length=200, help_text="Participants see it, so keep it neutral.")
    test = forms.ChoiceField(
        choices=[
            (name, f"{test.title}: “{test.question}”") for name, test in presets.TESTS.items()
        ],
        initial=presets.EXEMPLARS.name,
        widget=forms.RadioSelect,
    )
    start = forms.ChoiceField(
        label="Start from", choices=list(STARTS.items()), initial="own", widget=forms.RadioSelect
    )


def new(request: HttpRequest) -> HttpResponse:
    form = StartForm(request.POST or None)
    if not form.is_valid():
        return page(request, "start", "New study", form=form)
    title, test, start = (form.cleaned_data[name] for name in ("title", "test", "start"))
    kind = Study.Kind.COLLECTION if start == "collection" else Study.Kind.STUDY
    design = first_design(presets.find_test(test), start)
    study = lifecycle.create(cast(User, request.user), title, test, design, kind)
    return redirect("admin:judging_study_change", study.pk)


def first_design(test: presets.TuringTest, start: str) -> Design:
    """A researcher's model may have learned from the background alphabets, so it gets others."""
    match start:
        case "collection":
            return test.collection_design()
        case "replication":
            return test.replication()
        case "own":
            people = "omniglot" if test.ability == "exemplars" else test.people
            arms = [Arm(name="My model", machine=UPLOAD)]
            return test.design().but(conditions=arms, people=people, items=OWN_MODEL_ITEMS)
    return test.design()
