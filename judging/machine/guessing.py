"""The machine judge's guess at a single pair of grids, as in a duel.

One pair is nothing to learn from, so this judge ships trained: on Omniglot's drawers against `bpl`.
One person draws all of a duel's copies, so it ignores how a grid's drawings differ from each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

from generation import registry
from generation.ink import datasets, omniglot, public_data
from generation.ink.archive import check_destination
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, read_weights, refuse_steps, write_weights
from judging.blinding import blinding
from judging.machine import statistical
from judging.machine.judge import FEWEST_PAIRS
from judging.machine.sides import as_shown
from judging.machine.wording import Measure, clause

WEIGHTS = Path(__file__).with_name("guessing.npz")
COPIES = 4
TRAINING_PAIRS = 400


@dataclass(frozen=True)
class Guess:
    side: int  # 0 or 1: the grid that it takes for the machine's
    confidence: float  # 0.5 to 1; fitted to Omniglot's drawers, and not calibrated on visitors
    reason: str


def guess(target: Ink, first: Sequence[Ink], second: Sequence[Ink]) -> Guess:
    """Which of two grids of copies of `target` the machine drew."""
    measures, judge = _shipped()
    trial = as_shown([target], first, second)
    differences = np.array([trial.machine.measures[m] - trial.people.measures[m] for m in measures])
    score = float(judge.score(differences))
    sign = 1 if score > 0 else -1
    decisive = int(np.argmax(sign * judge.terms(differences)))
    reason = clause(measures[decisive], sign * differences[decisive] > 0)
    return Guess(int(score > 0), float(special.expit(abs(score))), f"Its drawings {reason}.")


def learn(
    data: Sequence[Path],
    out: Path | None,
    seed: int,
    progress: Progress = silent,
    steps: int | None = None,
) -> Path:
    """Fit the judge on Omniglot's pen data, or on `data` laid out like it.

    As in a duel, the machine is given the target's image alone, and both sides are blinded.
    """
    refuse_steps("judge", steps)
    out = check_destination(out or WEIGHTS)
    provenance = Provenance.of("judge", data, public_data.STROKES, seed)
    records = omniglot.read_strokes(*data) if data else datasets.background_strokes()
    characters = [group for group in omniglot.by_character(records).values() if len(group) > COPIES]
    if len(characters) < FEWEST_PAIRS:
        raise InputError(f"The judge needs {FEWEST_PAIRS} characters, each by {COPIES + 1} people.")
    rng, model, pairs = np.random.default_rng(seed), registry.load("bpl", "exemplars"), []
    for index in np.linspace(0, len(characters) - 1, TRAINING_PAIRS).astype(int):
        drawings = characters[index]
        target, *copies = (drawings[i].ink for i in rng.permutation(len(drawings))[: COPIES + 1])
        made = model.exemplars(as_character(target), COPIES, rng)
        pairs.append(as_shown([target], *blinding.blind(copies, made)))
        progress(len(pairs), TRAINING_PAIRS)
    measures, differences = statistical.tabulate(pairs)
    kept = np.array([m.aspect == "level" and "neighbour" not in m.statistic for m in measures])
    judge = statistical.fit(differences[:, kept])
    write_weights(out, {"measures": np.array(measures)[kept], **vars(judge)}, provenance)
    return out


@cache
def _shipped() -> tuple[list[Measure], statistical.Weights]:
    arrays = read_weights(WEIGHTS)
    measures = [Measure(*names) for names in arrays["measures"].tolist()]
    return measures, statistical.Weights(arrays["spread"], arrays["weights"])
