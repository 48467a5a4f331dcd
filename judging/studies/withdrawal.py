"""Withdrawing a participant, and taking drawings out of the studies that show them."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from generation.models import Sample, Visitor
from judging import notifications
from judging.models import Cell, Item, Participant, Study, Trial
from judging.models.keys import new_key
from judging.models.participant import PAID
from judging.models.withdrawal import identity_hash
from judging.runner import drawing_tasks, identity, stages
from judging.runner.identity import Recruit
from judging.studies import build


def withdraw(participant: Participant, has_returned: bool = False) -> None:
    """Delete a participant with their answers and drawings, wherever those are shown.

    The study keeps a mark, so that they cannot take part twice, and whether they are owed their
    pay: someone who has returned the study to its recruiter is not. Safe to repeat.
    """
    study = participant.study
    with suppress(Participant.DoesNotExist), transaction.atomic():
        study.lock()
        participant.refresh_from_db()
        if study.rules.has_withdraw_button and not participant.is_preview:
            others = participant.other_browsers.values_list("pk", flat=True)
            study.withdrawals.update_or_create(
                browser=identity_hash(study, participant.visitor_id),
                recruit=identity_hash(study, participant.recruiter_id),
                defaults={
                    "is_owed": participant.has_earned_pay and not has_returned,
                    "other_browsers": " ".join(identity_hash(study, pk) for pk in others),
                },
            )
        _delete(participant)


@transaction.atomic
def keep_one_record(study: Study, visitor: Visitor, recruit: Recruit) -> None:
    """If this visit shows two records to be one person's, delete the one that is less far on."""
    study.lock()
    records = identity.records_of(study, visitor, recruit)
    if len(records) > 1:
        kept, second = sorted(records, key=lambda r: (r.stage not in PAID, r.seat is None, r.pk))
        used = {second.visitor, *second.other_browsers.all()} - {kept.visitor}
        kept.other_browsers.add(*filter(None, used))
        _delete(second)


@transaction.atomic
def withdraw_returned(study: Study, recruiter_ids: Sequence[str]) -> None:
    """Withdraw those whose submissions Prolific lists as returned."""
    study.lock()
    for participant in study.participants.people().filter(recruiter_id__in=recruiter_ids):
        withdraw(participant, has_returned=True)
    hashes = [identity_hash(study, person) for person in recruiter_ids]
    study.withdrawals.filter(recruit__in=hashes).update(is_owed=False)


@transaction.atomic
def reject(collection: Study, shown: Sequence[int], rejected: Sequence[int]) -> int:
    """Reject these of a collection's drawings, and keep the rest of those `shown`.

    A study that has opened is frozen, and keeps them. Returns how many are rejected.
    """
    collection.lock()
    drawn = drawing_tasks.handed_in(collection.collection_id)
    drawn.filter(pk__in=shown).update(review=Sample.Review.NONE)
    count = drawn.filter(pk__in=rejected).update(review=Sample.Review.REJECTED)
    for study, items in _showing(drawn.filter(pk__in=rejected)):
        if not study.is_frozen:
            build.remake(study, items)
    return count


@transaction.atomic
def retire(samples: QuerySet[Sample]) -> None:
    """Stop showing every item that holds one of `samples`. Answers already given stay.

    A study that has yet to open makes its stimuli again.
    """
    for study, items in _showing(samples):
        if study.rules.is_managed and not study.is_frozen:
            build.remake(study, items)
        else:
            Trial.objects.filter(item__in=items, choice=None).delete()
            items.update(is_retired=True, prompt="", options=["", ""])
            notifications.study_changed(study)


def _delete(participant: Participant) -> None:
    drawings = drawing_tasks.drawings_by(participant)
    retire(drawings)
    _remove_traces(list(drawings.values_list("pk", flat=True)), participant.pseudonym)
    stages.erase(participant)
    notifications.results_changed(participant.study)


def _remove_traces(drawings: Sequence[int], pseudonym: str) -> None:
    """A drawer's retired items keep neither their name, nor what a model drew in their hand."""
    # Lists of ids, since PostgreSQL can take minutes over these queries when they are nested.
    items = list(Cell.objects.filter(sample__in=drawings).values_list("item", flat=True))
    shown = list(Cell.objects.filter(item__in=items).values_list("sample", flat=True))
    Sample.objects.filter(pk__in=shown, collection=None).exclude(model="").only("pk").delete()
    named = Item.objects.filter(pk__in=items, cluster=pseudonym)
    named.update(cluster=f"withdrawn-{new_key()[:8]}")


def _showing(samples: QuerySet[Sample]) -> list[tuple[Study, QuerySet[Item]]]:
    """Each study that shows one of `samples`, locked, with the items that do."""
    # Holding the samples' rows stops a worker from saving another item with them meanwhile.
    held = list(samples.select_for_update().values_list("pk", flat=True))
    items = Item.objects.filter(cells__sample__in=held).values("pk")
    studies = list(Study.objects.filter(conditions__items__in=items).distinct().order_by("pk"))
    for study in studies:
        study.lock()
    return [(study, Item.objects.filter(condition__study=study, pk__in=items)) for study in studies]
