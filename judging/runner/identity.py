"""Recognising a person who comes back, by their browser or by their recruiter's id."""

from dataclasses import dataclass

from django.db.models import Q

from generation.ink.errors import InputError
from generation.models import Visitor
from judging.models import Participant, Study
from judging.models.withdrawal import identity_hash


@dataclass(frozen=True)
class Recruit:
    """What Prolific adds to a study's link."""

    person: str = ""
    study: str = ""
    session: str = ""


def record_of(study: Study, visitor: Visitor, recruit: Recruit) -> Participant | None:
    """This person's record. Two people share a browser only if each has a recruiter's id."""
    people = study.participants.filter(is_preview=False)
    if not recruit.person:
        return people.filter(visitor=visitor).last()
    known = people.filter(recruiter_id=recruit.person).first()
    if known and known.visitor_id != visitor.pk and known.recruiter_session != recruit.session:
        raise InputError("Someone with this id has already taken part, in another browser.")
    return known or people.filter(visitor=visitor, recruiter_id="").first()


def has_withdrawn(study: Study, visitor: Visitor, recruit: Recruit) -> bool:
    """Whether `record_of` would have found a record that has since been withdrawn."""
    same = Q(browser=identity_hash(study, visitor.pk))
    if recruit.person:
        same &= Q(recruit=identity_hash(study, ""))
        same |= Q(recruit=identity_hash(study, recruit.person))
    return study.withdrawals.filter(same).exists()
