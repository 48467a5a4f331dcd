"""Runs the machine judge on a study's stimuli, which needs no participant."""

import random
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.models import Job
from generation.models.job import UNFINISHED
from generation.web import changes
from judging import presets
from judging.items import turing
from judging.models import Condition, Study
from judging.stats.level import Level

if TYPE_CHECKING:
    from judging.machine.sides import Pair

MOST_ITEMS = 200  # of each condition; more would cost minutes, and move the level little
WITH_STIMULI = (Study.Phase.READY, Study.Phase.OPEN, Study.Phase.CLOSED, Study.Phase.REVEALED)


@dataclass(frozen=True)
class Control:
    """How the machine judge did on trials whose answer is known."""

    name: str
    level: float
    expected: str
    passed: bool


@dataclass(frozen=True)
class Examination:
    """A machine-judged ID level, which says nothing of what people would notice."""

    level: Level
    kind: str
    tells: list[str]
    across_groups: bool
    controls: list[Control]


def examination(condition: Condition) -> Examination | None:
    """The machine judge's report on a condition, if it has made one."""
    if not (stored := condition.examination):
        return None
    controls = [Control(**control) for control in stored["controls"]]
    return Examination(**{**stored, "level": Level(**stored["level"]), "controls": controls})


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
    from judging.machine import judge, report

    found = Condition.objects.select_related("study").filter(pk=condition).first()
    if found is None:
        return
    pairs, seed, progress = _pairs(found), found.study.plan.seed, jobs.progress(job)
    finding = judge.examine(pairs, seed)
    result = Examination(finding.level, finding.kind, [*finding.tells], finding.across_groups, [])
    names = report.control_names(pairs)
    for done, name in enumerate(names, 1):
        _save(found, asdict(result))
        progress(done, len(names) + 1)
        control = report.control(name, pairs, seed)
        level = control.finding.level.level
        result.controls.append(Control(name, level, control.expected, bool(control.passed)))
    _save(found, asdict(result))


def _pairs(condition: Condition) -> list["Pair"]:
    from judging.machine.sides import pair

    items = condition.items.filter(is_catch=False, is_retired=False).defer("prompt", "options")
    every = list(items.order_by("name"))
    chosen = random.Random(condition.study.plan.seed).sample(every, min(len(every), MOST_ITEMS))
    is_movie = presets.find(condition.study.preset).layout.plays_movies
    return [pair(*turing.inks(item), item.cluster, is_movie) for item in chosen]


def _save(condition: Condition, result: dict[str, Any]) -> None:
    Condition.objects.filter(pk=condition.pk).update(examination=result)
    changes.announce(condition.study.results_topic)


def _key(condition: int) -> str:
    return f"examine.{condition}"
