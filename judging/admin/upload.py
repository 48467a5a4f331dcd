"""Receiving a model's outputs."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from generation.ink.errors import InputError
from judging.admin.base import Form, page
from judging.design import UPLOAD
from judging.models import Study
from judging.stats.verdict import counted
from judging.studies import uploads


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
    form, problems = UploadForm(study, request), ()
    if form.is_valid():
        try:
            return _keep(request, study, form)
        except InputError as error:
            form.add_error(None, str(error))
            problems = getattr(error, "problems", ())
    return page(request, "upload", "Upload outputs", study, form=form, problems=problems)


def _keep(request: HttpRequest, study: Study, form: UploadForm) -> HttpResponse:
    file = form.cleaned_data["outputs"]
    if file.size > uploads.MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {uploads.MAX_BYTES // 2**20} MB.")
    samples = uploads.check(study, file.name, file.read())
    uploads.store(form.cleaned_data["condition"], file.name, samples)
    messages.success(request, f"Checked and stored {counted(len(samples), 'output')}.")
    return redirect("admin:judging_study_change", study.pk)
