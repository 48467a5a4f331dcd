"""The pay list, ready to paste into Prolific, and the submissions that were returned there."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging.admin.base import Form, page
from judging.admin.fields import Text
from judging.models import Study
from judging.results import pay
from judging.stats.verdict import counted
from judging.studies import withdrawal

MAX_IDS = 10_000


class Ids(Text):
    """Recruiter's ids, between spaces, commas or line ends."""

    def clean(self, value: object) -> list[str]:
        ids = list(dict.fromkeys(re.findall(r"[^\s,;\"']+", super().clean(value))))
        if len(ids) > MAX_IDS:
            raise forms.ValidationError(f"Paste at most {MAX_IDS:,} ids at a time.")
        return ids


class PayForm(Form):
    bonus = forms.DecimalField(
        label="Bonus for each",
        required=False,
        min_value=0,
        max_digits=7,
        decimal_places=2,
        help_text="In your Prolific account's currency, such as 0.50.",
    )
    claimants = Ids(
        rows=3,
        label="Ids awaiting review on Prolific",
        help_text="Any that belong to someone who finished and then withdrew join the lists above.",
    )


class ReturnedForm(Form):
    returned = Ids(rows=3, label="Ids of returned submissions")


def show(request: HttpRequest, study: Study) -> HttpResponse:
    """A post, so that no id is put in an address. It changes nothing."""
    form = PayForm(request.POST)
    asked = form.cleaned_data if form.is_valid() else {}
    ids, bonus = pay.recruiter_ids(study, asked.get("claimants", ())), asked.get("bonus")
    return page(
        request,
        "pay",
        "Pay list",
        study,
        form=form,
        returns=ReturnedForm(),
        ids=ids,
        bonuses=[f"{person},{bonus:.2f}" for person in ids] if bonus else [],
        without_id=pay.earners(study).filter(recruiter_id="").count(),
        withdrawn=pay.withdrawn_earners(study),
    )


def returned(request: HttpRequest, study: Study) -> HttpResponse:
    """Shows whom the pasted ids would delete, and deletes them once that is confirmed."""
    form = ReturnedForm(request.POST)
    ids = form.cleaned_data["returned"] if form.is_valid() else []
    people = list(study.participants.people().filter(recruiter_id__in=ids).order_by("pk"))
    if not (ids and "confirmed" in request.POST):
        context = {"form": form, "ids": ids, "people": people}
        return page(request, "returned", "Returned submissions", study, **context)
    withdrawal.withdraw_returned(study, ids)
    messages.success(request, f"Withdrew and deleted {counted(len(people), 'participant')}.")
    return redirect("admin:judging_study_pay", study.pk)
