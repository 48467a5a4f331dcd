"""The functions that make a condition's items, for each source that a preset can name."""

from collections.abc import Callable, Mapping

from judging import presets
from judging.items import one_shot, questions, turing
from judging.models import Condition
from judging.presets import ItemSource

Makers = Mapping[str, Callable[[], object]]  # by item name; each makes and saves its item

BY_SOURCE: dict[ItemSource, Callable[[Condition], Makers]] = {
    ItemSource.DRAWINGS: turing.makers,
    ItemSource.CLASSIFICATION_RUNS: one_shot.makers,
    ItemSource.SCENES: questions.makers,
}


def of_condition(condition: Condition) -> Makers:
    return BY_SOURCE[presets.find(condition.study.preset).item_source](condition)
