"""Runs the machine judge on a study's stimuli, which needs no participant."""

import random
from dataclasses import replace

from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.models import Job
from generation.models.job import UNFINISHED
from generation.web import changes
from judging import presets
from judging.items import turing
from judging.machine.report import Report
from judging.models import Condition, Item, Study

MOST_ITEMS = 200  # of each condition; more would cost minutes, and move the level little
WITH_STIMULI = (Study.Phase.READY, Study.Phase.OPEN, Study.Phase.CLOSED, Study.Phase.REVEALED)


def examination(condition: Condition) -> Report | None:
    """The machine judge's report on a condition, if it has made one."""
    return Report.from_json(condition.examination) if condition.examination else None


def start(study: Study) -> None:
    """Have a worker examine each condition."""
    if presets.accuracy_test(study.preset):
        raise InputError("The machine judge is for Turing tests.")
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
    from judging.machine.sides import as_shown

    found = Condition.objects.select_related("study").filter(pk=condition).first()
    if found is None:
        return
    items, seed, progress = _items(found), found.study.plan.seed, jobs.progress(job)
    is_movie = presets.find(found.study.preset).layout.plays_movies
    pairs = [as_shown(*turing.inks(item), item.cluster, is_movie) for item in items]
    for done, report in enumerate(controls.examine_with_controls(pairs, seed), 1):
        stored = replace(report, examples=tuple(items[n].pk for n in report.examples), right=())
        Condition.objects.filter(pk=condition).update(examination=stored.as_json())
        changes.announce(found.study.results_topic)
        progress(done, done + len(report.awaited))


def _items(condition: Condition) -> list[Item]:
    items = condition.items.filter(is_catch=False, is_retired=False).defer("prompt", "options")
    every = list(items.order_by("name"))
    return random.Random(condition.study.plan.seed).sample(every, min(len(every), MOST_ITEMS))


def _key(condition: int) -> str:
    return f"examine.{condition}"
