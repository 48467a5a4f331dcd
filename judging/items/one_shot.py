"""The items of “Which one is it?”: people and models take the same 20-way one-shot trials."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from django.db import transaction
from django.template.loader import render_to_string

from generation import registry
from generation.ink import datasets, svg
from generation.ink.picture import Picture
from judging.blinding import blinding
from judging.models import Condition, Item
from judging.runner import trials

if TYPE_CHECKING:
    from generation.oneshot.runs import Run

RUNS, RUNS_PER_ALPHABET = 20, 2  # consecutive runs have the same characters, by other drawers
MODELS = "best", "relation", "bpl", "hausdorff"


def makers(condition: Condition) -> dict[str, Callable[[], None]]:
    """A test from each run in turn, so that a player's first trials differ in alphabet."""
    runs = sorted(range(RUNS), key=lambda run: run % RUNS_PER_ALPHABET)
    places = ((runs[n % RUNS], n // RUNS) for n in range(condition.study.plan.items))
    return {_name(*place): partial(_make, condition, *place) for place in places}


def _name(run: int, test: int) -> str:
    return f"Run {run + 1}, test {test + 1}"


def _make(condition: Condition, run_number: int, test_number: int) -> None:
    run = _runs()[run_number]
    test, truth = run.tests[test_number], run.truths[test_number]
    models = [model for model in MODELS if not registry.find(model).lacking]
    scores = {m: registry.load(m, "classify").classify(test, run.classes) for m in models}
    picks = {model: int(own.argmax()) for model, own in scores.items()}
    options = [blinding.prompt(examples) for examples in run.classes]
    right = {model: pick == truth for model, pick in picks.items()}
    is_game = not condition.study.rules.is_experiment
    rival = next(int(n) for n in (-scores["bpl"]).argsort() if n != truth)
    compared = run.classes[truth][0], run.classes[rival][0]
    explanation = _explanation(*compared, test, right) if is_game else ""
    with transaction.atomic():
        item = Item.objects.create(
            condition=condition,
            name=_name(run_number, test_number),
            cluster=f"alphabet{run_number // RUNS_PER_ALPHABET + 1}",
            truth=truth,
            option_count=len(options),
            prompt=blinding.prompt([test]),
            options=options,
            explanation=explanation,
        )
        for model, pick in picks.items():
            trials.answer_as_model(condition, model, {item: pick}, registry.load(model).version)


def _explanation(answer: Picture, rival: Picture, test: Picture, right: dict[str, bool]) -> str:
    from generation.oneshot import display

    model = registry.load("bpl-2015", "parse")
    own, others = model.refits(answer, test), model.refits(rival, test)
    rows = ("Answer", answer, own), ("Rival", rival, others)
    context = {
        "morph": display.morph(max(own, key=lambda refit: refit.log_prob), test),
        "rows": [(name, svg.figure(ink), display.scored(fits, test)) for name, ink, fits in rows],
        "right": right,
    }
    return render_to_string("judging/parts/morph.html", context)


@cache
def _runs() -> Sequence["Run"]:
    from generation.oneshot.runs import read_runs

    return read_runs(datasets.one_shot_runs())
