"""Receiving a model's outputs, and a researcher's own people's drawings."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generation.ink.errors import InputError
from judging import presets
from judging.admin.base import Form, page
from judging.design import UPLOAD
from judging.models import Study
from judging.stats.verdict import counted
from judging.studies import people_uploads, uploads
from judging.studies.upload_files import MAX_BYTES


class PeopleForm(Form):
    drawings = forms.FileField()


class UploadForm(Form):
    condition: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="Model", to_field_name="name", empty_label="Choose one"
    )
    outputs = forms.FileField()

    def __init__(self, study: Study, request: HttpRequest) -> None:
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        super().__init__(*sent, initial=request.GET.dict())
        choice = self.fields["condition"]
        assert isinstance(choice, forms.ModelChoiceField)
        choice.queryset = own = study.conditions.filter(machine=UPLOAD)
        if len(own) == 1:
            self.initial = {"condition": own[0].name, **self.initial}


def receive(request: HttpRequest, study: Study) -> HttpResponse:
    def keep(form: Form) -> str:
        name, content = _sent(form, "outputs")
        samples = uploads.check(study, name, content)
        uploads.store(form.cleaned_data["condition"], name, samples)
        return counted(len(samples), "output")

    return _page(request, study, UploadForm(study, request), keep, "upload", "Upload outputs")


def receive_people(request: HttpRequest, study: Study) -> HttpResponse:
    def keep(form: Form) -> str:
        name, content = _sent(form, "drawings")
        people_uploads.store(study, name, people := people_uploads.check(study, name, content))
        return str(people)

    form = PeopleForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    return _page(request, study, form, keep, "people", "Upload your people")


def _page(
    request: HttpRequest,
    study: Study,
    form: Form,
    keep: Callable[[Form], str],
    name: str,
    title: str,
) -> HttpResponse:
    problems = ()
    if form.is_valid():
        try:
            messages.success(request, f"Checked and stored {keep(form)}.")
            return redirect("admin:judging_study_change", study.pk)
        except InputError as error:
            form.add_error(None, str(error))
            problems = getattr(error, "problems", ())
    prompt = presets.find_test(study.preset).prompt_in(study.plan)
    return page(request, name, title, study, form=form, problems=problems, prompt=prompt)


def _sent(form: Form, field: str) -> tuple[str, bytes]:
    file = form.cleaned_data[field]
    if file.size > MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_BYTES // 2**20} MB.")
    return file.name, file.read()
