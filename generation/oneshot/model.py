"""The one-shot models as the registry offers them. Only those with the network import torch."""

from functools import cache
from typing import TYPE_CHECKING

from generation.abilities import Classifier

if TYPE_CHECKING:
    from generation.oneshot.relation.model import RelationClassifier


def load(name: str) -> Classifier:
    """The model that the registry calls `name`."""
    if name == "hausdorff":
        from generation.oneshot.hausdorff import Hausdorff

        return Hausdorff()
    if name == "relation":
        return _relation()
    from generation.bpl import model as bpl
    from generation.oneshot.combination import Combination

    return Combination(_relation(), bpl.load("bpl"))


@cache
def _relation() -> "RelationClassifier":
    from generation.oneshot.relation.model import RelationClassifier

    return RelationClassifier()
