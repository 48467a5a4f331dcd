"""Brings a study's condition rows into line with its design, keeping what still applies."""

from collections.abc import Mapping, Sequence

from judging.design import UPLOAD, Arm
from judging.models import Condition, Item, Study
from judging.models.keys import new_key
from judging.runner import stages
from judging.studies import build


def renew(study: Study, keep_stimuli: bool, former: Mapping[str, str] | None = None) -> None:
    """Make a fresh row for each arm, so that jobs queued for the old rows save nothing.

    An arm inherits the upload of the condition that it continues, and its stimuli if they are kept.
    `former` has the earlier name of each own model that is not new. By default none was renamed.
    """
    for preview in study.participants.all():
        stages.erase(preview)
    arms, old = study.plan.conditions, list(study.conditions.select_for_update())
    continued = _continued(arms, old, former)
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


def _continued(
    arms: Sequence[Arm], rows: Sequence[Condition], former: Mapping[str, str] | None
) -> dict[Arm, Condition]:
    """Each arm's row. Own models are known by name alone, and the others by their machine too."""
    left, found = {(row.name, row.machine): row for row in rows}, {}
    for arm in arms:
        name = (
            former.get(arm.name, "") if arm.machine == UPLOAD and former is not None else arm.name
        )
        if row := left.pop((name, arm.machine), None):
            found[arm] = row
    for arm in arms:
        alike = [key for key, row in left.items() if row.machine == arm.machine != UPLOAD]
        if arm not in found and alike:
            found[arm] = left.pop(alike[0])
    return found
