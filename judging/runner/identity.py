"""Recognising a person who comes back, by their browser or by their recruiter's id."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from generation.ink.errors import InputError
from generation.models import Visitor
from judging.models import Participant, Study, Withdrawal, prepared
from judging.models.participant import seen_in
from judging.models.withdrawal import identity_hash


@dataclass(frozen=True)
class Recruit:
    """What Prolific adds to a study's link."""

    person: str = ""
    study: str = ""
    session: str = ""


def records_of(study: Study, visitor: Visitor, recruit: Recruit) -> list[Participant]:
    """This person's record. Two people share a browser only if each has a recruiter's id.

    There are two if they came by the plain link here, and by the recruiter's in another browser.
    """
    if not (seen_in(visitor.pk) or (recruit.person and _any_recruit(study.pk, recruit.person))):
        return []
    people = study.participants.filter(is_preview=False)
    here = people.in_browser(visitor.pk).order_by("-pk")
    if not recruit.person:
        return list(here[:1])
    known = people.filter(recruiter_id=recruit.person).first()
    if known and known.visitor_id != visitor.pk and known.recruiter_session != recruit.session:
        raise InputError("Someone with this id has already taken part, in another browser.")
    return [record for record in (known, here.filter(recruiter_id="").first()) if record]


def has_withdrawn(study: Study, visitor: Visitor, recruit: Recruit) -> bool:
    """Whether `records_of` would have found a record that has since been withdrawn."""
    if not _any_withdrawal(study.pk):
        return False
    browser = identity_hash(study, visitor.pk)
    same = Q(browser=browser) | Q(other_browsers__contains=browser)
    if recruit.person:
        same &= Q(recruit=identity_hash(study, ""))
        same |= Q(recruit=identity_hash(study, recruit.person))
    return study.withdrawals.filter(same).exists()


@prepared.rows
def _any_recruit(study: int, person: str) -> QuerySet:
    recruits = Participant.objects.exclude(recruiter_id="")  # as their index does
    return recruits.filter(study=study, recruiter_id=person).values_list("pk")


@prepared.rows
def _any_withdrawal(study: int) -> QuerySet:
    return Withdrawal.objects.filter(study=study).values_list("pk")[:1]
