"""Who is owed their pay: all who were given the completion code, whatever the analysis says."""

from collections.abc import Sequence

from django.db.models import QuerySet

from judging.downloads import in_batches
from judging.models import Participant, Study
from judging.models.participant import PAID
from judging.models.withdrawal import identity_hash
from judging.results import tidy

COLUMNS = ("recruiter_id", "recruiter_session", "judge", "completion_code", "minutes", "outcome")
WITHDREW = "withdrew afterwards"


def earners(study: Study) -> QuerySet[Participant]:
    return study.participants.people().filter(stage__in=PAID).order_by("pk")


def withdrawn_earners(study: Study) -> int:
    """Those who withdrew after earning their pay. Their ids are gone."""
    return study.withdrawals.filter(is_owed=True).count()


def recruiter_ids(study: Study, claimants: Sequence[str] = ()) -> list[str]:
    """The ids to approve, with those of `claimants` that match the mark of a withdrawn earner."""
    owed = set(study.withdrawals.filter(is_owed=True).values_list("recruit", flat=True))
    known = earners(study).exclude(recruiter_id="").values_list("recruiter_id", flat=True)
    return [*known, *(person for person in claimants if identity_hash(study, person) in owed)]


def rows(study: Study) -> tidy.Rows:
    code = study.plan.codes.done
    for person in in_batches(earners(study)):
        ids = person.recruiter_id, person.recruiter_session, person.pseudonym
        yield *ids, code, tidy.minutes(person), person.stage
    yield from [("", "", "", code, None, WITHDREW)] * withdrawn_earners(study)
