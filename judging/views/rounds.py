"""A round's result, at an address of its own. Only its player sees the trials and the answers."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET

from generation.web.addresses import public_url
from generation.web.visitors import visitor_id
from judging import presets
from judging.models import Participant, Study, Trial
from judging.runner import rounds, scores, trials
from judging.runner.rounds import Round
from judging.runner.trials import Score
from judging.studies import games


@require_GET
def result(request: HttpRequest, key: str) -> HttpResponse:
    player = get_object_or_404(Trial.objects.select_related("participant"), key=key).participant
    study, is_own = player.study, player.visitor_id == visitor_id(request)
    finished = rounds.finished(player) if study.rules.has_result_pages else []
    if not (played := next((each for each in finished if each.key == key), None)):
        raise Http404
    title = (study.rules.game or presets.find(study.preset)).title
    context = describe(player, played, is_own) | {
        "title": title,
        "summary": f"{played.score.right} of {played.score.answered} right: {title}",
        "rounds": finished if is_own else [],
        "total": Score.total([each.score for each in finished]),
        "link": public_url(request, played.address),
        "play": _way_in(study),
        "has_more": _can_play_on(player),
        "tests": [
            test
            for test in presets.PRESETS.values()
            if games.can_demonstrate(test) and _public_game(test.name) != _way_in(study)
        ],
    }
    return render(request, "judging/round.html", context)


def describe(player: Participant, played: Round, is_own: bool = True) -> dict[str, object]:
    """The round's score, beside other people's and the models' on the same trials."""
    items = set(played.items.values())
    others = scores.others(player)
    same = [others[item] for item in items & others.keys()]
    review = scores.review(player, played.items.keys()) if is_own else []
    right = sum(trial.is_right for trial in review)
    return {
        "study": player.study,
        "preset": presets.find(player.study.preset),
        "is_own": is_own,
        "round": played,
        "others": Score.total(same or others.values()),
        "are_same_trials": bool(same),
        "model_scores": scores.model_scores(player.study, items),
        "review": [(trial, others.get(trial.item)) for trial in review],
        "unshown": Score(played.score.right - right, played.score.answered - len(review)),
    }


def _can_play_on(player: Participant) -> bool:
    is_replaced = player.study.phase == Study.Phase.CLOSED
    return is_replaced or player.stage != Participant.Stage.DONE or trials.has_more(player)


def _way_in(study: Study) -> str:
    """Where anyone can play the same game."""
    return f"/{study.kind}/" if study.rules.game else _public_game(study.preset)


def _public_game(preset: str) -> str:
    return reverse("judging:play", args=[preset])


urlpatterns = [path("round/<slug:key>/", result, name="round")]
