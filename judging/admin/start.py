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


def _test_choices() -> list[tuple[str, str]]:
    tests = presets.every().values()
    return [(test.name, f"{test.title} (“{test.question}”)") for test in tests]


class StartForm(Form):
    title = forms.CharField(max_length=200, help_text="Participants see it, so keep it neutral.")
    test = forms.ChoiceField(
        choices=_test_choices,
        initial=presets.EXEMPLARS.name,
        widget=forms.RadioSelect,
    )
    start = forms.ChoiceField(
        label="Start from",
        choices=[(name, start.label) for name, start in starts.STARTS.items()],
        initial=starts.DEFAULT,
        help_text="For a Turing test. In the one-shot and question tests, the built-in models take "
        "the same trials as your participants.",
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
    title, test = form.cleaned_data["title"], presets.find(form.cleaned_data["test"])
    design, kind = starts.begin(test, form.cleaned_data["start"])
    owner = cast(User, request.user)
    return lifecycle.create(owner, title, test.name, design, kind)
