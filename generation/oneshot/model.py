"""The one-shot models as the registry offers them. Only those with the network import torch."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from generation.abilities import Classifier

if TYPE_CHECKING:
    from generation.oneshot.relation.model import RelationClassifier


def load(name: str, weights: Path | None = None) -> Classifier:
    """The model that the registry calls `name`, with its own weights or with these."""
    if name == "hausdorff":
        from generation.oneshot.hausdorff import Hausdorff

        return Hausdorff()
    if name == "relation":
        from generation.oneshot.relation.model import RelationClassifier

        return RelationClassifier(weights) if weights else _relation()
    from generation.bpl import model as bpl
    from generation.oneshot.combination import SHIPPED, Combination

    return Combination(_relation(), bpl.load("bpl"), weights or SHIPPED)


@cache
def _relation() -> "RelationClassifier":
    from generation.oneshot.relation.model import RelationClassifier

    return RelationClassifier()
