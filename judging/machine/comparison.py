"""Machine-judges models against people's drawings: always blinded, and always with controls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from generation.ink.errors import InputError, naming
from generation.ink.progress import Progress, silent
from judging.blinding import blinding
from judging.machine import answering, controls, inputs, pairing
from judging.machine.inputs import Source
from judging.machine.judge import PRETRAINED, check_enough, examine
from judging.machine.judgement import Difference, Judgement, Point, Tell
from judging.machine.pairing import Pairing, Test
from judging.machine.report import PEOPLE, Report
from judging.machine.sides import Grid, Pair, Side
from judging.machine.threads import in_threads
from judging.machine.trial import Trial
from judging.stats.level import ALPHA, NO_SPREAD, clustered_error, item_units, t_quantile
from judging.stats.verdict import counted

WEAK_BELOW = 100  # trials


def judge(people: Source, machine: Source, **options: Any) -> Judgement:
    """How well a machine judge tells `machine`'s drawings from `people`'s.

    Each is a file, folder or zip, a list of drawings, images or arrays, or a mapping from each
    prompt's name to such a list. `machine` may also be a model, or a name in the registry.
    The options are those of `compare`.
    """
    name = str(machine) if inputs.is_path(machine) else getattr(machine, "name", "machine")
    return compare(people, {name: machine}, **options)[0]


def compare(
    people: Source,
    machines: Mapping[str, Source] | Sequence[tuple[str, Source]],
    *,
    prompts: Source = None,
    test: Test | None = None,
    cells: int | None = None,
    trials: int | None = None,
    seed: int | np.random.Generator = 0,
    progress: Progress = silent,
) -> list[Judgement]:
    """A judgement of each named machine on the same trials, with its difference from the first.

    `prompts` are like `people`, and a mapping's values may be texts. `cells` is the number of
    drawings on a side, and `trials` the most trials. See `pairing.paired` for the defaults.
    """
    if not (named := list(machines.items() if isinstance(machines, Mapping) else machines)):
        raise InputError("Name at least one model to judge.")
    rng, sources = np.random.default_rng(seed), [source for _, source in named]
    wanted: Any = {"prompts": prompts, "test": test, "cells": cells, "most": trials}
    paired = pairing.paired(people, sources, rng, check=check_enough, progress=progress, **wanted)
    by_machine, seed = _blinded(paired), int(rng.integers(2**31))
    names = controls.names(by_machine[0])
    reports: list[Report] = []
    for pairs in by_machine:
        progress(len(reports), len(named) + 1)
        reports.append(examine(pairs, seed))
    progress(len(named), len(named) + 1)
    checked = tuple(controls.control(name, by_machine[0], seed) for name in names)
    rows = [
        _judgement(*each, replace(report, controls=checked), pairs, paired)
        for each, report, pairs in zip(named, reports, by_machine, strict=True)
    ]
    clusters = [trial.cluster for trial in paired.trials]
    return rows[:1] + [replace(r, difference=difference(r, rows[0], clusters)) for r in rows[1:]]


def difference(one: Judgement, other: Judgement, clusters: Sequence[str]) -> Difference:
    """Paired by trial, and clustered as the levels are."""
    gaps = np.subtract(one.report.right, other.report.right, dtype=float)
    count, estimate = len(gaps), float(gaps.mean())
    units = item_units(np.arange(count), clusters)
    error, df = clustered_error((gaps - estimate) / count, np.zeros(count, np.intp), units)
    # With no spread to measure: the exact bound on the share of trials that could go otherwise.
    reach = t_quantile(df) * error if error > NO_SPREAD else 1 - (ALPHA / 2) ** (1 / (df + 1))
    return Difference(other.model, estimate, max(-1, estimate - reach), min(1, estimate + reach))


def _blinded(paired: Pairing) -> list[list[Pair]]:
    """Each machine's pairs. A side that they share is one object, and so is measured once."""
    prompts = {trial.name: trial.prompt for trial in paired.trials}
    grids = {name: Grid(blinding.prompt_inks(inks)) for name, inks in prompts.items()}
    by_trial = zip(*paired.by_machine, strict=True)
    rows = in_threads(lambda trials: _pairs(trials, grids[trials[0].name]), by_trial)
    return [list(pairs) for pairs in zip(*rows, strict=True)]


def _pairs(trials: Sequence[Trial], prompt: Grid) -> list[Pair]:
    with naming(trials[0].name or "The drawings"):
        blinded = blinding.blind_each(trials[0].people, [trial.machine for trial in trials])
    sides = {id(inks): Side(prompt, Grid(inks)) for both in blinded for inks in both}
    return [Pair(sides[id(one)], sides[id(other)], trials[0].cluster) for one, other in blinded]


def _judgement(
    name: str, source: Source, report: Report, pairs: Sequence[Pair], paired: Pairing
) -> Judgement:
    people = machine = Point()
    if PRETRAINED in report.levels:
        from judging.machine import diversity

        people, machine = diversity.points(pairs, [trial.name for trial in paired.trials])
    tells = tuple(
        _tell(sentence, pairs[index], paired.trials[index])
        for sentence, index in zip(report.tells, report.examples, strict=True)
    )
    notes = tuple(_notes(source, report, paired))
    return Judgement(name, report, machine, people, len(paired.trials[0].people), tells, notes)


def _tell(sentence: str, pair: Pair, trial: Trial) -> Tell:
    shown = pair.people.prompt.inks, pair.people.shown.inks, pair.machine.shown.inks
    return Tell(sentence, trial.text or trial.name, *shown)


def _notes(source: Source, report: Report, paired: Pairing) -> Iterator[str]:
    if paired.left_out:
        yield pairing.left_out_note(paired.left_out)
    if len(paired.trials) < WEAK_BELOW:
        yield (
            f"With {counted(len(paired.trials), 'trial')} the judge has little to learn from: it "
            f"is weak below {WEAK_BELOW}. Fewer drawings on a side would make more trials."
        )
    if not report.across_groups:
        yield "The trials may all have the same drawers, so the judge may have learned their hands."
    if all(control.name != PEOPLE for control in report.controls):
        yield "There were too few of people's drawings to set them against one another."
    if paired.held_out:
        yield "No prompt image was given, so people's own drawings were held out as the prompts."
    if (model := answering.model_of(source)) and answering.can_imitate(model):
        yield (
            "A model that can imitate saw people's drawings of other prompts, where there were "
            "any, but never those that it was shown beside."
        )
    if report.missing:
        yield f"{report.missing} Diversity and recognisability need it too."
