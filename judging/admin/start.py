"""A new study, from a preset."""

from typing import cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generation.ink.errors import InputError
from judging import presets, starts
from judging.admin.base import Form, page
from judging.models import Study
from judging.studies import lifecycle


def _test_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    labels = {name: f"{test.title} (“{test.question}”)" for name, test in presets.every().items()}
    groups = {
        "Turing tests: judges pick the machine": list(presets.turing_tests()),
        "One-shot classification and questions: people beside our models": _accuracy_tests(),
    }
    return [(group, [(name, labels[name]) for name in names]) for group, names in groups.items()]


def _accuracy_tests() -> list[str]:
    return list(filter(presets.accuracy_test, presets.every()))


class StartForm(Form):
    title = forms.CharField(max_length=200, help_text="Participants do not see it.")
    test = forms.ChoiceField(
        choices=_test_choices,
        initial=presets.EXEMPLARS.name,
        widget=forms.RadioSelect,
    )
    start = forms.ChoiceField(
        label="Start from",
        choices=[(name, start.label) for name, start in starts.STARTS.items()],
        initial=starts.DEFAULT,
        help_text="A Turing test starts from the 2015 protocol.",
        widget=forms.RadioSelect,
    )


def new(request: HttpRequest) -> HttpResponse:
    form = StartForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect("admin:judging_study_change", _create(request, form).pk)
        except InputError as error:
            form.add_error("start", str(error))
    return page(request, "start", "New study", form=form, startless=_accuracy_tests())


def _create(request: HttpRequest, form: StartForm) -> Study:
    title, test = form.cleaned_data["title"], presets.find(form.cleaned_data["test"])
    design, kind = starts.begin(test, form.cleaned_data["start"])
    owner = cast(User, request.user)
    return lifecycle.create(owner, title, test.name, design, kind)
