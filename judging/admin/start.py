"""A new study, from a preset."""

from typing import cast

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generation.ink.errors import InputError
from judging import presets
from judging.admin.base import Form, page
from judging.models import Study
from judging.starts import STARTS
from judging.studies import lifecycle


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
    if form.is_valid():
        try:
            return redirect("admin:judging_study_change", _create(request, form).pk)
        except InputError as error:
            form.add_error("start", str(error))
    return page(request, "start", "New study", form=form)


def _create(request: HttpRequest, form: StartForm) -> Study:
    title, test = form.cleaned_data["title"], presets.find_test(form.cleaned_data["test"])
    start = STARTS[form.cleaned_data["start"]]
    owner = cast(User, request.user)
    return lifecycle.create(owner, title, test.name, start.design(test), start.kind)
