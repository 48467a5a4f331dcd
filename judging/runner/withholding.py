"""Which drawings the open studies keep off public pages, and out of the public games."""

from functools import lru_cache

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from generation.models import Sample, withheld
from judging import kinds
from judging.models import Cell, Condition, Item, Participant, Study
from judging.runner import places


def withheld_samples() -> QuerySet[Sample]:
    """The samples that judges may yet see, and the same data-set drawings in other forms."""
    conditions = Condition.objects.filter(study__key__in=_being_judged())
    judged = Cell.objects.filter(
        item__condition__in=list(conditions.values_list("pk", flat=True)), option__isnull=False
    )
    labels = judged.exclude(sample__dataset="").values("sample__label")
    same_source = ~Q(dataset="") & Q(visitor=None, label__in=labels)
    return Sample.objects.filter(Exists(judged.filter(sample=OuterRef("pk"))) | same_source)


def withheld_items(participant: Participant) -> frozenset[int]:
    """The items of this participant's game that show a drawing which a study withholds."""
    if not (participant.study.rules.is_public and (studies := _being_judged())):
        return frozenset()
    items = Item.objects.filter(condition=participant.condition_id)
    newest = items.aggregate(newest=Max("pk"))["newest"]
    return _withheld_items(participant.condition_id, (participant.study.key, newest, *studies))


@lru_cache(maxsize=64)
def _withheld_items(condition: int, state: tuple[object, ...]) -> frozenset[int]:
    """A study is frozen once open, so this holds until `state`, the items and studies, changes."""
    shown = Sample.objects.filter(cells__item__condition=condition)
    cells = Cell.objects.filter(item__condition=condition)
    barred = cells.exclude(sample__in=withheld.exclude(shown))
    return frozenset(barred.values_list("item", flat=True))


def _being_judged() -> list[str]:
    """The keys of the studies that withhold their stimuli just now."""
    withholding = tuple(kinds.where(lambda rules: rules.withholds_stimuli))
    is_open = Study.objects.filter(kind__in=withholding, phase=Study.Phase.OPEN)
    return sorted([*is_open.values_list("key", flat=True), *places.still_finishing(withholding)])
