import pytest

from judging.models import Participant
from judging.runner import stages, trials
from judging.views import screens
from tests.judging.playing import Player, plain_study

pytestmark = pytest.mark.django_db


def test_reading_a_screen_moves_nobody_on(rf):
    Player().join(plain_study(trials=1))
    participant = Participant.objects.get()
    trials.record_answer(participant, participant.trials.get().key, 0, 900)
    screens.current(rf.get("/"), participant)
    assert Participant.objects.get().stage == Participant.Stage.TRIALS
    stages.advance(participant)
    assert screens.current(rf.get("/"), participant)["screen"] == "exit"
