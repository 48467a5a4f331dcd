"""The one page on which every study and game is played, and what that page posts.

A participant's key is known only to their own page, and is their authorisation.
"""

from collections.abc import Callable
from functools import wraps
from typing import Annotated

from django.contrib.admin.views.decorators import staff_member_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import BaseModel, Field
from pydantic_core import to_json

from generation.ink.errors import InputError
from generation.web.payloads import DrawingPayload, Key, read_json
from generation.web.rates import spend
from generation.web.visitors import visitor
from judging import access
from judging.kinds import Ending
from judging.models import Participant, Study
from judging.models.study import with_key
from judging.runner import stages, trials
from judging.runner.identity import Recruit
from judging.studies import games, withdrawal
from judging.views import screens

LONGEST_MS = 2**31 - 1  # what the column holds: 24 days
LONGEST_ANSWER = 10_000  # characters
JOINS = "120/minute"
PLACEHOLDER = b"{{%"  # opens each id that Prolific has yet to fill in

View = Callable[..., HttpResponse]
RecruiterId = Annotated[str, Field(pattern=r"^[\w-]{0,64}$")]


class Arrival(BaseModel):
    """The query of the link that a participant followed."""

    person: RecruiterId = Field("", alias="PROLIFIC_PID")
    study: RecruiterId = Field("", alias="STUDY_ID")
    session: RecruiterId = Field("", alias="SESSION_ID")


class Answer(BaseModel):
    key: Key
    choice: int
    response_ms: int = Field(ge=0, le=LONGEST_MS)
    replays: int = Field(0, ge=0, le=10_000)
    held: list[Key] = Field([], max_length=trials.PRELOADED)


class Consent(BaseModel):
    agreed: bool


class Quiz(BaseModel):
    answers: list[int] = Field([], max_length=20)
    attempt: int


class Survey(BaseModel):
    answers: list[Annotated[str, Field(max_length=LONGEST_ANSWER)]] = Field([], max_length=20)


class Drawn(DrawingPayload):
    task: int


def _unless_withdrawn(view: View) -> View:
    """A participant may be deleted at any moment: from another tab, or by a researcher or host."""

    @wraps(view)
    def guarded(request: HttpRequest, **route: str) -> HttpResponse:
        try:
            return view(request, **route)
        except (Participant.DoesNotExist, Study.DoesNotExist):
            return JsonResponse(screens.withdrawn(None) | {"is_lost": True})

    return guarded


def page(request: HttpRequest, study: Study, join_url: str | None = None) -> HttpResponse:
    """Loading the page changes nothing, so a link's previewer takes no place. Its script joins."""
    context = {"study": study, "join_url": join_url or study.get_absolute_url()}
    return render(request, "judging/runner.html", context)


@require_http_methods(["GET", "POST"])
@_unless_withdrawn
def study(request: HttpRequest, key: str) -> HttpResponse:
    found = next(iter(with_key(key)), None)
    if found is None and request.method == "GET":
        return render(request, "judging/gone.html", status=404)
    if found is None:
        raise Http404
    if request.method == "GET":
        return page(request, found)
    spend(request, "join", JOINS)
    if PLACEHOLDER in request.body:
        raise InputError("This link works only from Prolific, which fills in its ids.")
    recruit = Recruit(**read_json(request, Arrival).model_dump()) if found.rules.recruits else None
    browser = visitor(request)
    if recruit and recruit.person:
        withdrawal.keep_one_record(found, browser, recruit)
    return _first_screen(request, stages.join(found, browser, recruit))


@staff_member_required
@require_http_methods(["GET", "POST"])
def preview(request: HttpRequest, key: str) -> HttpResponse:
    found = get_object_or_404(access.managed(request), key=key)
    if request.method == "GET":
        return page(request, found, request.path)
    return _first_screen(request, stages.preview(found, visitor(request)))


@require_POST
@_unless_withdrawn
def answer(request: HttpRequest, key: str) -> HttpResponse:
    """Store an answer, and reply with the next trial: four small queries, one of them a write."""
    participant, sent = stages.check_in(key), read_json(request, Answer)
    position = trials.record_answer(
        participant, sent.key, sent.choice, sent.response_ms, sent.replays
    )
    trials.drop_withheld(participant)
    upcoming = trials.upcoming(participant, sent.held)
    feedback = None if position is None else screens.feedback(participant, position)
    # A study's last answer moves its judge on at once; a game's last explanation is read first.
    stays_on_trials = (
        upcoming or sent.held or (feedback and not participant.study.rules.is_experiment)
    )
    if position is None or not stays_on_trials:
        return JsonResponse(_advance(request, participant))
    reply = to_json({"trials": upcoming, "feedback": feedback})  # six times as quick as `json`
    return HttpResponse(reply, content_type="application/json")


@require_POST
def withdraw(request: HttpRequest, key: str) -> JsonResponse:
    """Safe to repeat: a participant who is gone stays gone."""
    if participant := Participant.objects.filter(key=key).first():
        withdrawal.withdraw(participant)
    return JsonResponse(screens.withdrawn(participant))


@require_POST
@_unless_withdrawn
def step(request: HttpRequest, key: str, action: str) -> JsonResponse:
    """Do one of the things that a screen offers, and reply with the screen that follows."""
    if action not in STEPS:
        raise Http404
    participant = stages.check_in(key)
    STEPS[action](request, participant)
    return JsonResponse(_advance(request, participant))


def _advance(request: HttpRequest, participant: Participant) -> screens.Screen:
    """Move the participant past whatever is finished, and return the screen that they reach."""
    stages.advance(participant)
    return screens.current(request, participant)


def _first_screen(request: HttpRequest, participant: Participant) -> JsonResponse:
    home = reverse("judging:answer", args=[participant.key]).removesuffix("answer/")
    return JsonResponse({"home": home, **screens.current(request, participant)})


def _quiz(request: HttpRequest, participant: Participant) -> None:
    sent = read_json(request, Quiz)
    stages.take_quiz(participant, sent.answers, sent.attempt)


def _drawing(request: HttpRequest, participant: Participant) -> None:
    sent = read_json(request, Drawn)
    stages.hand_in(participant, sent.task, sent)
    if participant.stage == Participant.Stage.DRAWING:
        games.after_drawing(participant)


def _reveal(request: HttpRequest, participant: Participant) -> None:
    study = participant.study
    if study.rules.ending is not Ending.HOST_REVEAL or not participant.is_host:
        raise Http404
    games.reveal(study)


STEPS: dict[str, Callable[[HttpRequest, Participant], None]] = {
    "screen": lambda request, who: None,
    "consent": lambda request, who: stages.give_consent(who, read_json(request, Consent).agreed),
    "instructions": lambda request, who: stages.read_instructions(who),
    "quiz": _quiz,
    "drawing": _drawing,
    "survey": lambda request, who: stages.answer_survey(who, read_json(request, Survey).answers),
    "retry": lambda request, who: games.retry(who.study),
    "reveal": _reveal,
}

urlpatterns = [
    path("s/<slug:key>/", study, name="study"),
    path("s/<slug:key>/preview/", preview, name="study-preview"),
    path("p/<slug:key>/answer/", answer, name="answer"),
    path("p/<slug:key>/withdraw/", withdraw, name="withdraw"),
    path("p/<slug:key>/<slug:action>/", step, name="step"),
]
