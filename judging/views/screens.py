"""What a participant's page should be showing, as the JSON that runner.js plays. It only reads."""

from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from generation.ink import svg
from generation.web import changes
from generation.web.addresses import is_private, public_url, qr_svg
from judging import presets
from judging.items.turing import MACHINE, PERSON
from judging.kinds import Ending
from judging.models import Item, Participant, Study, Trial
from judging.models.participant import PAID
from judging.runner import drawing_tasks, places, rounds, scores, trials
from judging.views.rounds import describe

Stage, Phase = Participant.Stage, Study.Phase
Screen = dict[str, Any]

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="
ALPHABET_COLUMNS = 5
FORMS = (Stage.CONSENT, Stage.INSTRUCTIONS, Stage.QUIZ, Stage.SURVEY)
CODES = {  # each exit's field of `design.Codes`
    **dict.fromkeys(PAID, "done"),
    **dict.fromkeys(places.TURNED_AWAY, "full"),
    Stage.DECLINED: "declined",
    Stage.FAILED_QUIZ: "failed_quiz",
}


def current(request: HttpRequest, participant: Participant) -> Screen:
    """The screen, and a socket to follow if something but the participant can change it."""
    screen = _screen(request, participant)
    if topic := _topic(participant.study):
        screen["socket"] = changes.socket_url(request, topic)
    return screen


def feedback(participant: Participant, position: int) -> str | None:
    """What follows the answer at `position`: a block's score, a game's explanation, or nothing."""
    if not (score := trials.block_score(participant, position)):
        return None
    preset = presets.find(participant.study.preset)
    explains = preset.explains and not participant.study.rules.is_experiment
    review = scores.review(participant, [position]) if explains else []
    context = {"score": score, "review": review, "preset": preset}
    return render_to_string("judging/parts/feedback.html", context)


def withdrawn(participant: Participant | None) -> Screen:
    """`participant` is the record as it was, or None if it had gone already."""
    context: dict[str, object] = {"participant": participant}
    if participant and participant.has_earned_pay:
        context |= _code(participant)
    return {
        "screen": "withdrawn",
        "html": render_to_string("judging/screens/withdrawn.html", context),
    }


def _code(participant: Participant) -> dict[str, str]:
    """The code for the participant's exit, and the address that takes it to Prolific."""
    code = getattr(participant.study.plan.codes, CODES[Stage(participant.stage)])
    return {"code": code, "back": PROLIFIC_RETURN + code}


def _topic(study: Study) -> str | None:
    rules = study.rules
    if rules.ending is Ending.HOST_REVEAL:  # its page counts the judges as they answer
        return study.results_topic
    is_waiting = not rules.is_managed and study.phase != Phase.OPEN
    return study.topic if rules.has_projector or is_waiting else None


def _screen(request: HttpRequest, participant: Participant) -> Screen:
    if participant.stage in FORMS:
        return _page(participant.stage, participant)
    if participant.stage == Stage.DRAWING:
        return _drawing(participant)
    if participant.stage == Stage.TRIALS and participant.study.phase != Phase.REVEALED:
        return _trials(participant)
    match participant.study.rules.ending:
        case Ending.COMPLETION_CODE:
            return _exit(participant)
        case Ending.SCORE:
            return _score(participant)
        case Ending.HOST_REVEAL:
            return _duel(request, participant)


def _page(template: str, participant: Participant, **context: object) -> Screen:
    study = participant.study
    known = {"participant": participant, "study": study, "plan": study.plan}
    known["preset"] = presets.find(study.preset)
    html = render_to_string(f"judging/screens/{template}.html", known | context)
    return {"screen": template, "html": html}


def _drawing(participant: Participant) -> Screen:
    task = drawing_tasks.next_task(participant)
    if task is None or participant.study.phase == Phase.DRAFT:
        return _page("waiting", participant)
    inks = [sample.ink for sample in task.shown]
    shown = svg.sheet(inks, min(len(inks), ALPHABET_COLUMNS)) if inks else ""
    page = _page("drawing", participant, task=task, shown=shown)
    return page | {"task": task.number, "seconds": participant.study.plan.seconds_to_draw}


def _trials(participant: Participant) -> Screen:
    if not (upcoming := trials.upcoming(participant)):
        return _page("waiting", participant)
    plan = participant.study.plan
    pacing = plan.model_dump(include={"feedback_every", "blank_ms", "movie_ms"})
    _, answered = trials.progress(participant)
    earlier = rounds.earlier_trials(participant)
    dealt = {
        "trials": list(map(vars, upcoming)),
        "answered": answered - earlier,
        "total": participant.quota - earlier,
    }
    return _page("trials", participant) | pacing | dealt


def _exit(participant: Participant) -> Screen:
    score = (
        trials.score(participant.trials.all()) if participant.study.plan.feedback_every else None
    )
    may_retry = participant.stage in (Stage.FULL, Stage.CLOSED)
    return _page("exit", participant, score=score, may_retry=may_retry, **_code(participant))


def _score(participant: Participant) -> Screen:
    study = participant.study
    if study.rules.has_projector and study.phase != Phase.REVEALED:
        return _page("waiting", participant)
    played = rounds.of(participant)
    if played and study.rules.has_result_pages:
        return {"screen": "score", "address": played[-1].address}
    own = Item.objects.filter(cells__sample__in=drawing_tasks.drawings_by(participant))
    result = describe(participant, played[-1]) if played else {}
    return _page("score", participant, own=scores.tallies(own), **result)


def _duel(request: HttpRequest, participant: Participant) -> Screen:
    study = participant.study
    if study.phase not in (Phase.OPEN, Phase.REVEALED):
        return _page("waiting", participant)
    tally = next(iter(scores.tallies(Item.objects.filter(condition__study=study))), None)
    link = public_url(request, study.get_absolute_url())
    return _page(
        "duel",
        participant,
        is_host=participant.is_host,
        tally=tally,
        link=link,
        is_private=is_private(link),
        qr=qr_svg(link) if participant.is_host else "",
        **(_revealed(participant, tally) if tally and study.phase == Phase.REVEALED else {}),
    )


def _revealed(participant: Participant, tally: scores.Tally) -> dict[str, object]:
    """A duel's two sides, where this friend saw them, and who picked each."""
    own = participant.trials.first()
    guess = Trial.objects.filter(participant__in=participant.study.participants.machines()).first()
    grids = {PERSON: tally.person, MACHINE: tally.machine}
    picks = {PERSON: tally.fooled, MACHINE: tally.judged - tally.fooled}
    sides = [
        {
            "grid": grids[option],
            "is_machine": option == MACHINE,
            "picks": picks[option],
            "is_own_pick": own and own.choice == place,
            "is_guess": guess and guess.choice == option,
        }
        for place, option in enumerate(own.order if own else grids)
    ]
    answer = own if own and own.choice is not None else None
    return {"sides": sides, "answer": answer, "guess": guess}
