"""The first kind of judge: logistic regression on the two sides' statistics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from generation import logistic
from generation.ink.arrays import Floats
from judging.machine.sides import Pair, comparable, measure_pictures
from judging.machine.wording import Measure, clause

CLIP = 3.0  # spreads; one outlier should not decide a weight
PENALTIES = (1.0, 10.0, 100.0)
INNER_FOLDS = 4
TELL_CHANCE = 0.05  # of naming any tell at all when there is none
MOST_TELLS = 4
OUTLIERS = 0.02  # of the pairs that show a tell; the most extreme are not typical of it


@dataclass(frozen=True)
class Weights:
    """A fitted judge. A positive score says that the side it was given second is the machine's."""

    spread: Floats
    weights: Floats

    def score(self, differences: Floats) -> Floats:
        return self.terms(differences).sum(axis=-1)

    def terms(self, differences: Floats) -> Floats:
        return np.clip(differences / self.spread, -CLIP, CLIP) * self.weights


def tabulate(pairs: Sequence[Pair]) -> tuple[list[Measure], Floats]:
    """The measures that every side has, and each pair's machine-minus-people difference in them."""
    sides = [side for pair in pairs for side in (pair.people, pair.machine)]
    # These hold the GIL, so they come first, while the other cores are embedding.
    rows, twins = [side.measures for side in sides], comparable(pairs)
    measure_pictures(twins)
    rows = [row | twin.structure_measures for row, twin in zip(rows, twins, strict=True)]
    shared = [measure for measure in rows[0] if all(measure in row for row in rows)]
    values = np.array([[row[measure] for measure in shared] for row in rows])
    columns = [values[1::2] - values[::2]]
    if len(pairs[0].people.shown.inks) == 1:
        # A lone character has no neighbours to vary from: ask how unusual it is instead. The
        # median is of both sides together, so it knows nothing of which is which.
        extremity = np.abs(values - np.median(values, axis=0))
        levels = [index for index, measure in enumerate(shared) if measure.aspect == "level"]
        columns.append((extremity[1::2] - extremity[::2])[:, levels])
        shared += [Measure("extremity", shared[index].statistic) for index in levels]
    return shared, np.hstack(columns)


def fit(differences: Floats) -> Weights:
    """The penalty is chosen by cross-validation within these pairs."""
    spread = np.sqrt(np.mean(differences**2, axis=0)) + 1e-9
    scaled = np.clip(differences / spread, -CLIP, CLIP)
    fold = np.arange(len(scaled)) * INNER_FOLDS // len(scaled)

    def held_out_loss(penalty: float) -> float:
        margins = [scaled[fold == f] @ logistic.fit(scaled[fold != f], penalty) for f in set(fold)]
        return float(np.logaddexp(0, -np.concatenate(margins)).sum())

    return Weights(spread, logistic.fit(scaled, min(PENALTIES, key=held_out_loss)))


def fit_and_score(known: Floats, unseen: Floats) -> Floats:
    """Train on `known`, and score `unseen`: positive where it picks the machine's side."""
    return fit(known).score(unseen)


def tells(measures: Sequence[Measure], differences: Floats) -> dict[str, int]:
    """Sentences on the measures that most often separate the sides, beyond what luck would do.

    With each is the index of a pair that shows it clearly.
    """
    more, less = (differences > 0).sum(axis=0), (differences < 0).sum(axis=0)
    chance = 2 * special.bdtr(np.minimum(more, less), more + less, 0.5)
    found: dict[str, tuple[str, int]] = {}
    effect = np.abs(differences.mean(axis=0)) / (differences.std(axis=0) + 1e-9)
    for index in np.lexsort((-effect, chance)):
        if chance[index] < TELL_CHANCE / len(measures) and len(found) < MOST_TELLS:
            fewer, most = sorted((more[index], less[index]))
            is_more = more[index] == most
            sentence = (
                f"Compared with people's, the machine's drawings {clause(measures[index], is_more)}"
                f" ({most} of {len(differences)} trials; the reverse in {fewer})."
            )
            clearest = np.argsort(differences[:, index] * (-1 if is_more else 1), kind="stable")
            shown = {example for _, example in found.values()}
            example = next(n for n in clearest[int(OUTLIERS * most) :].tolist() if n not in shown)
            found.setdefault(measures[index].statistic, (sentence, example))
    return dict(found.values())
