"""Could the judges have told? Control trials show them a plainly flawed machine.

Guessing looks just like a perfect machine, and guessers among careful judges pull any level
towards 50%. So each judge must beat chance on the controls, and a pass must rest on those who did.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from judging.design import MIN_CONTROL_TRIALS
from judging.stats.answers import Answers, tally
from judging.stats.scores import side_of_chance

# Up to 5% of guessers beat chance by luck. With a third beating it, at most 11% of those guessed.
MIN_SHARE_OF_JUDGES = 1 / 3
MIN_SHARE_OF_ANSWERS = 0.8  # binds where judges left early, or the exclusions are ignored


@dataclass(frozen=True)
class Attention:
    """How one condition's judges did on the controls, before any exclusion."""

    level: float  # the share of control trials right
    tested: int  # judges with enough controls to beat chance
    attentive: int  # those who beat it
    share_of_answers: float  # of those that count, the share that these judges gave

    @property
    def has_enough_judges(self) -> bool:
        return self.attentive >= max(1, MIN_SHARE_OF_JUDGES * self.tested)

    @property
    def allows_pass(self) -> bool:
        return self.has_enough_judges and self.share_of_answers >= MIN_SHARE_OF_ANSWERS


def attention_of(answers: Answers, controls: Answers) -> Attention:
    """From the answers that count, and the control trials of every judge in their condition."""
    right, trials = tally(controls.judge, controls.correct)
    beat_chance = side_of_chance(right, trials) > 0
    return Attention(
        level=int(right.sum()) / len(controls),
        tested=int((trials >= MIN_CONTROL_TRIALS).sum()),
        attentive=int(beat_chance.sum()),
        share_of_answers=float(
            np.isin(answers.judge, np.unique(controls.judge)[beat_chance]).mean()
        ),
    )


def fewest_right(trials: int) -> int:
    """The score that beats chance, by an exact binomial test with one tail at 5%."""
    return int((side_of_chance(np.arange(trials + 1), np.array(trials)) <= 0).sum())


def chance_to_beat(trials: int, level: float) -> float:
    """The probability that a judge who is right with probability `level` beats chance."""
    return float(special.bdtrc(fewest_right(trials) - 1, trials, level))
