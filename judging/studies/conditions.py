"""Brings a study's condition rows into line with its design, keeping what still applies."""

from collections.abc import Sequence

from judging.design import Arm
from judging.models import Condition, Item, Study
from judging.models.keys import new_key
from judging.runner import stages
from judging.studies import build


def renew(study: Study, keep_stimuli: bool) -> None:
    """Make a fresh row for each arm, so that jobs queued for the old rows save nothing.

    An arm inherits the upload of the condition that it continues, and its stimuli if they are kept.
    """
    for preview in study.participants.all():
        stages.erase(preview)
    arms, old = study.plan.conditions, list(study.conditions.select_for_update())
    continued = _continued(arms, old)
    outgoing = Condition.objects.filter(pk__in=[row.pk for row in old])
    for row in old:  # frees the names
        outgoing.filter(pk=row.pk).update(name=new_key())
    for arm in arms:
        new = Condition(study=study, name=arm.name, machine=arm.machine)
        if before := continued.get(arm):
            new.outputs_id = before.outputs_id
        if before and keep_stimuli:
            new.version, new.examination = before.version, before.examination
            new.planned_items, new.imitated = before.planned_items, before.imitated
        new.save()
        if before and keep_stimuli:
            before.items.update(condition=new)
    build.discard(Item.objects.filter(condition__in=outgoing))
    outgoing.delete()


def _continued(arms: Sequence[Arm], rows: Sequence[Condition]) -> dict[Arm, Condition]:
    """Each arm's row: that of its name or, if it was renamed, the next left with its machine."""
    left = {Arm(name=row.name, machine=row.machine): row for row in rows}
    found = {arm: left.pop(arm) for arm in arms if arm in left}
    for arm in arms:
        alike = [other for other in left if other.machine == arm.machine]
        if arm not in found and alike:
            found[arm] = left.pop(alike[0])
    return found
