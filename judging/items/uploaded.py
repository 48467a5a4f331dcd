"""The machine's side of each item, where a researcher uploaded it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from generation.ink.errors import InputError
from generation.models import Sample
from judging.items.prompts import Prompt, subject_of_side
from judging.models import Condition

MISSING_NAMES_SHOWN = 5


def sides(
    condition: Condition, prompts: list[Prompt]
) -> Iterator[tuple[Prompt, Callable[[], list[Sample]]]]:
    """Each prompt, with a function that returns the outputs for it."""
    if condition.outputs is None:
        raise InputError(f"Upload your model's outputs for “{condition.name}” first.")
    labels = _labels(condition, prompts)
    if missing := list(dict.fromkeys(p.target for p in prompts if p.name not in labels)):
        raise InputError(
            f"The upload for “{condition.name}” lacks {len(missing)} of the prompts, among them "
            f"{', '.join(missing[:MISSING_NAMES_SHOWN])}. Download the prompts again."
        )
    return (
        (prompt, partial(_outputs, condition, labels[prompt.name], prompt.turn or 0))
        for prompt in prompts
    )


def _labels(condition: Condition, prompts: list[Prompt]) -> dict[str, str]:
    """The upload's target for each prompt's name.

    A collection's sides are renamed when a drawing leaves. They show the same subject as before,
    so each takes outputs for that subject which no other side has.
    """
    outputs = Sample.objects.filter(collection=condition.outputs_id)
    plan, counts = condition.study.plan, Counter(outputs.values_list("label", flat=True))
    uploaded, names = set(counts), {p.name for p in prompts}
    labels = {p.name: p.target for p in prompts if counts[p.target] > (p.turn or 0) * plan.cells}
    if plan.people != "collection":
        return labels
    shown = outputs.filter(cells__item__condition=condition, cells__item__name__in=names)
    labels |= dict(shown.values_list("cells__item__name", "label"))
    spare = defaultdict(list)
    for label in sorted(uploaded - set(labels.values()), reverse=True):
        spare[subject_of_side(label, {prompt.subject for prompt in prompts})].append(label)
    for prompt in sorted(prompts, key=lambda prompt: prompt.name):
        if prompt.name not in labels and spare[prompt.subject]:
            labels[prompt.name] = spare[prompt.subject].pop()
    return labels


def _outputs(condition: Condition, label: str, turn: int) -> list[Sample]:
    outputs = Sample.objects.filter(collection=condition.outputs_id, label=label)
    cells = condition.study.plan.cells
    return list(outputs.order_by("pk")[turn * cells : (turn + 1) * cells])
