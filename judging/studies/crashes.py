"""Tells a study's pages when its job is given up, which a job cannot do from a dead worker."""

from generation.jobs import jobs
from generation.models import Job
from judging.models import Study
from judging.studies import build, games

BY_STUDY = (build.plan_study, build.invent_subjects, games.guess_duel)
BY_CONDITION = (build.make_study_items, build.make_game_items)


def report(job: Job, reason: str) -> None:
    work = jobs.KINDS.get(job.kind)
    if work in BY_STUDY:
        studies = Study.objects.filter(pk=job.arguments["study"])
    elif work in BY_CONDITION:
        unbuilt = (Study.Phase.DRAWING, Study.Phase.BUILDING)
        studies = Study.objects.filter(conditions=job.arguments["condition"], phase__in=unbuilt)
    else:
        return
    for study in studies:
        build.fail(study, reason)
