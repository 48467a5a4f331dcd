"""Which drawings the open studies keep off public pages, and out of the public games."""

from functools import lru_cache

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from generation.models import Sample, withheld
from judging import kinds, presets
from judging.models import Cell, Condition, Item, Participant, Study, prepared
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
    """The items of this participant's game that would give away a trial of an open study."""
    if not (participant.study.rules.is_public and (studies := _being_judged())):
        return frozenset()
    state = (participant.study.key, *_newest_item(participant.condition_id), *studies)
    return _withheld_items(participant.condition_id, participant.study.preset, state)


@lru_cache(maxsize=64)
def _withheld_items(condition: int, preset: str, state: tuple[object, ...]) -> frozenset[int]:
    """A study is frozen once open, so this holds until `state`, the items and studies, changes."""
    if isinstance(presets.find(preset), presets.AccuracyTest):  # no samples, and a shared stock
        judged = Item.objects.filter(
            condition__study__key__in=_being_judged(), condition__study__preset=preset
        )
        same = Item.objects.filter(condition=condition, prompt__in=judged.values("prompt"))
        return frozenset(same.values_list("pk", flat=True))
    shown = Sample.objects.filter(cells__item__condition=condition)
    cells = Cell.objects.filter(item__condition=condition)
    barred = cells.exclude(sample__in=withheld.exclude(shown))
    return frozenset(barred.values_list("item", flat=True))


def _being_judged() -> list[str]:
    """The keys of the studies that withhold their stimuli just now."""
    withholding = tuple(kinds.where(lambda rules: rules.withholds_stimuli))
    is_open = [key for (key,) in _open(kinds=withholding)]
    return sorted([*is_open, *places.still_finishing(withholding)])


@prepared.rows
def _open(*, kinds: tuple[str, ...]) -> QuerySet:
    return Study.objects.filter(kind__in=kinds, phase=Study.Phase.OPEN).values_list("key")


@prepared.rows
def _newest_item(condition: int | None) -> QuerySet:
    return Item.objects.filter(condition=condition).values_list("condition").annotate(Max("pk"))
