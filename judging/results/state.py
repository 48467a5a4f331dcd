"""Where a study stands, for the command line."""

from typing import Any

from judging import presets
from judging.design import UPLOAD
from judging.items import own_people
from judging.models import Study
from judging.results import accuracy
from judging.results.flow import flow
from judging.results.records import Records
from judging.results.summary import Outcome, summarise
from judging.runner import drawing_tasks, places
from judging.stats import text
from judging.stats.verdict import counted

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)


def as_json(study: Study, address: str) -> dict[str, Any]:
    """`address` is the site's. A condition's `finding` is as in the download's results.json."""
    return {
        "id": study.pk,
        "title": study.title,
        "test": study.preset,
        "kind": study.kind,
        "phase": study.phase,
        "problem": _problem(study),
        "next": _next_step(study),
        "drawings": _drawings(study),
        "people_collection": study.collection_id,
        "link": address + study.get_absolute_url() if study.is_frozen else None,
        "codes": study.plan.codes.model_dump(),
        "flow": dict(flow(study)),
        "conditions": [_condition(outcome) for outcome in _outcomes(study)],
        "accuracy": [each.as_json() for each in _comparisons(study)],
    }


def as_text(study: Study, address: str) -> str:
    lines = [f"{study.pk}. {study.title}: {study.get_phase_display().lower()}", _problem(study)]
    if study.collection_id:
        drawn = counted(_drawings(study), "drawing")
        lines.append(f"{drawn} kept, for a study with people_collection = {study.collection_id}")
    elif study.plan.people == UPLOAD:
        lines.append(f"Your people: {counted(_drawings(study), 'drawing')}")
    lines += [*map(_described, _outcomes(study)), *map(str, _comparisons(study)[:1])]
    lines += [f"{status}: {count:,}" for status, count in flow(study)]
    if study.is_frozen:
        link, codes = address + study.get_absolute_url(), study.plan.codes
        lines += [f"Link for anyone: {link}", f"Link for Prolific: {link}{PROLIFIC_QUERY}"]
        lines.append(f"Codes: {', '.join(f'{name} {code}' for name, code in codes)}")
    if step := _next_step(study):
        lines.append(f"Next: inkling study {step} {study.pk}")
    return "\n".join(filter(None, lines))


def _outcomes(study: Study) -> list[Outcome]:
    is_judged = study.rules.has_trials and not presets.accuracy_test(study.preset)
    return summarise(study, Records.of(study)).outcomes if is_judged else []


def _comparisons(study: Study) -> list[accuracy.Comparison]:
    test = presets.accuracy_test(study.preset)
    return accuracy.summarise(study, test, Records.of(study)).comparisons if test else []


def _problem(study: Study) -> str:
    return study.problem or (places.shortage(study) if study.is_frozen else "")


def _drawings(study: Study) -> int:
    """Those that were collected or uploaded for it."""
    collected = drawing_tasks.drawings_in(study.collection_id)
    return (collected if study.collection_id else own_people.drawings(study)).count()


def _next_step(study: Study) -> str | None:
    if study.is_frozen:
        return None
    if study.rules.has_trials and study.plan.people == UPLOAD and not study.uploaded_people_id:
        return "people"
    if study.conditions.filter(machine=UPLOAD, outputs=None).exists():
        return "outputs"
    return "open" if study.phase == Study.Phase.READY else "build"


def _condition(outcome: Outcome) -> dict[str, Any]:
    condition = outcome.condition
    return {
        "name": condition.name,
        "machine": condition.machine,
        "outputs": condition.outputs.samples.count() if condition.outputs else 0,
        "items": condition.items.filter(is_catch=False, is_retired=False).count(),
        "finished": outcome.finished,
        "planned": outcome.planned,
        "provisional": outcome.is_provisional,
        "finding": outcome.as_json(),
    }


def _described(outcome: Outcome) -> str:
    found = _condition(outcome)
    outputs = f"{counted(found['outputs'], 'output')}, " if found["machine"] == UPLOAD else ""
    judges = f"{outcome.finished:,} of {counted(outcome.planned, 'judge')} finished"
    line = f"“{found['name']}”: {outputs}{counted(found['items'], 'item')}, {judges}"
    if outcome.finding:
        provisional = "Provisional. " if outcome.is_provisional else ""
        return f"{line}\n  {provisional}{text.describe(outcome.finding)} {outcome.caveat}".rstrip()
    return f"{line}. Every judge so far is excluded" if outcome.with_everyone else line
