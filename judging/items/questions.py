"""The question test's items: people and networks answer the same questions about scenes."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from generation import registry
from generation.scenes.programs import choices
from generation.scenes.shapes import LETTERS
from judging.models import Condition, Item
from judging.runner import trials

if TYPE_CHECKING:
    from generation.scenes.evaluation_data import Problem

SEPARATOR = ", "  # in an item's cluster, between its kind of question and its hops
KEY = " · ".join(f"{letter} {shape}" for shape, letter in LETTERS.items())


def makers(condition: Condition) -> dict[str, Callable[[], None]]:
    numbers = range(condition.study.plan.items)
    return {_name(number): partial(_make, condition, number) for number in numbers}


def _name(number: int) -> str:
    return f"Question {number + 1}"


def _make(condition: Condition, number: int) -> None:
    from generation.scenes import display, painting, scoring

    plan = condition.study.plan
    problem = _problems(plan.seed, plan.items)[number]
    options, text = choices(problem.question.program), problem.question.text
    pixels = painting.paint([problem.scene])
    said = {
        entry.name: registry.load(entry.name, "answer").answer(pixels, text, options).text
        for entry in registry.entries("answer")
    }
    picture = mark_safe(display.picture(problem.scene))
    with transaction.atomic():
        item = Item.objects.create(
            condition=condition,
            name=_name(number),
            cluster=SEPARATOR.join(scoring.types_of(problem)),
            truth=options.index(problem.answer),
            option_count=len(options),
            prompt=format_html(
                '<div class="scene-prompt">{}<small class="muted">{}</small><p>{}</p></div>',
                picture,
                KEY,
                text,
            ),
            options=options,
        )
        for model, answer in said.items():
            version = registry.load(model).version
            trials.answer_as_model(condition, model, {item: options.index(answer)}, version)


@lru_cache(maxsize=1)
def _problems(seed: int, count: int) -> list["Problem"]:
    from generation.scenes.evaluation_data import sample_problems

    return list(sample_problems(count, np.random.default_rng(seed), plain=True))
