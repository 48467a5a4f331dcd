"""Runs the machine judge on a study's stimuli, which needs no participant."""

import random
from typing import TYPE_CHECKING

from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.models import Job
from generation.models.job import UNFINISHED
from generation.web import changes
from judging import presets
from judging.items import turing
from judging.machine.report import Report
from judging.models import Condition, Study

if TYPE_CHECKING:
    from judging.machine.sides import Pair

MOST_ITEMS = 200  # of each condition; more would cost minutes, and move the level little
WITH_STIMULI = (Study.Phase.READY, Study.Phase.OPEN, Study.Phase.CLOSED, Study.Phase.REVEALED)


def examination(condition: Condition) -> Report | None:
    """The machine judge's report on a condition, if it has made one."""
    return Report.from_json(condition.examination) if condition.examination else None


def start(study: Study) -> None:
    """Have a worker examine each condition."""
    if study.phase not in WITH_STIMULI:
        raise InputError("Make the stimuli first: the machine judge sees what a judge would see.")
    for pk in study.conditions.values_list("pk", flat=True):
        examine_condition.submit(topic=study.results_topic, key=_key(pk), condition=pk)


def pending(study: Study) -> dict[str, Job]:
    """Each condition's latest job, if that is unfinished or has failed."""
    names = {_key(pk): name for pk, name in study.conditions.values_list("pk", "name")}
    latest = {job.key: job for job in Job.objects.filter(key__in=names).order_by("queued")}
    states = (*UNFINISHED, Job.State.FAILED)
    return {names[key]: job for key, job in latest.items() if job.state in states}


@jobs.job("results.machine_judge", jobs.BULK)
def examine_condition(job: Job, condition: int) -> None:
    """The finding is saved first, and each control as it comes."""
    from judging.machine import controls

    found = Condition.objects.select_related("study").filter(pk=condition).first()
    if found is None:
        return
    pairs, seed, progress = _pairs(found), found.study.plan.seed, jobs.progress(job)
    steps = 1 + len(controls.names(pairs))
    for done, report in enumerate(controls.examine_with_controls(pairs, seed), 1):
        Condition.objects.filter(pk=condition).update(examination=report.as_json())
        changes.announce(found.study.results_topic)
        progress(done, steps)


def _pairs(condition: Condition) -> list["Pair"]:
    from judging.machine.sides import as_shown

    items = condition.items.filter(is_catch=False, is_retired=False).defer("prompt", "options")
    every = list(items.order_by("name"))
    chosen = random.Random(condition.study.plan.seed).sample(every, min(len(every), MOST_ITEMS))
    is_movie = presets.find(condition.study.preset).layout.plays_movies
    return [as_shown(*turing.inks(item), item.cluster, is_movie) for item in chosen]


def _key(condition: int) -> str:
    return f"examine.{condition}"
