"""What an opened study has left to show, after its drawers' withdrawals."""

from dataclasses import dataclass

from judging.models import Item, Study
from judging.runner import places


@dataclass(frozen=True)
class Stock:
    made: int
    retired: int
    shortage: str  # why it has stopped recruiting; empty if it has not

    @property
    def left(self) -> int:
        return self.made - self.retired


def stock(study: Study) -> Stock | None:
    """None unless a study that recruits has lost items since it opened."""
    items = Item.objects.filter(condition__study=study)
    if not (study.rules.recruits and items.filter(is_retired=True).exists()):
        return None
    judged = items.filter(is_catch=False)
    return Stock(judged.count(), judged.filter(is_retired=True).count(), places.shortage(study))
