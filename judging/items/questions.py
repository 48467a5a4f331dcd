"""The question test's items: people and networks answer the same questions about scenes."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from generation import pytorch, registry
from generation.scenes.programs import choices
from judging.models import Condition, Item
from judging.runner import trials

if TYPE_CHECKING:
    from generation.scenes.evaluation_data import Problem

SEPARATOR = ", "  # in an item's cluster, between its kind of question and its hops


def makers(condition: Condition) -> dict[str, Callable[[], None]]:
    numbers = range(condition.study.plan.items)
    return {_name(number): partial(_make, condition, number) for number in numbers}


def _name(number: int) -> str:
    return f"Question {number + 1}"


def _make(condition: Condition, number: int) -> None:
    pytorch.require("The question test")
    from generation.scenes import painting, scoring

    plan = condition.study.plan
    problem = _problems(plan.seed, plan.items)[number]
    options, text = choices(problem.question.program), problem.question.text
    pixels = painting.paint([problem.scene])
    said = {
        entry.name: registry.load(entry.name, "answer").answer(pixels, text, options).text
        for entry in registry.entries("answer")
    }
    with transaction.atomic():
        item = Item.objects.create(
            condition=condition,
            name=_name(number),
            cluster=SEPARATOR.join(scoring.types_of(problem)),
            truth=options.index(problem.answer),
            option_count=len(options),
            prompt=_prompt(problem),
            options=options,
            explanation=format_html(
                '<p class="small muted">The networks read: <q>{}</q></p>', text
            ),
        )
        for model, answer in said.items():
            version = registry.load(model).version
            trials.answer_as_model(condition, model, {item: options.index(answer)}, version)


def _prompt(problem: "Problem") -> str:
    """The scene with its key, and the question in plain words, a sentence to a line."""
    from generation.scenes import display
    from generation.scenes.language import learned, phrasing

    sentences = phrasing.in_steps(learned.question_of(problem.question.meaning))
    return format_html(
        '<div class="scene-prompt"><figure>{}<figcaption>{}</figcaption></figure>'
        '<div class="wording">{}</div></div>',
        mark_safe(display.picture(problem.scene)),
        mark_safe(display.key()),
        format_html_join("", "<p>{}</p>", zip(sentences)),
    )


@lru_cache(maxsize=1)
def _problems(seed: int, count: int) -> list["Problem"]:
    from generation.scenes.evaluation_data import sample_problems

    return list(sample_problems(count, np.random.default_rng(seed), plain=True))
