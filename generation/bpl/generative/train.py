"""Learning to learn: fits the prior to people's pen data (Lake et al., 2015)."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Self

import numpy as np
from scipy import stats
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from generation.bpl.generative import pauses, precedence, spline
from generation.bpl.generative.distributions import TABLED_COUNTS, Count, Positions
from generation.bpl.generative.primitives import COORDINATES, Primitives
from generation.bpl.generative.prior import Prior, Spreads, load_prior
from generation.bpl.generative.program import Attachment
from generation.bpl.generative.relations import attachment_densities
from generation.ink.arrays import Floats, Ints
from generation.ink.drawing import FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.progress import Progress, silent
from generation.ink.raster import PEN_WIDTH

MEMBERS_PER_PRIMITIVE = 44  # in 2015, 1,250 components were chosen for 55,000 sub-strokes
FEWEST_MEMBERS = 5  # this and the next two are the 2015 model's
MIXTURE_REGULARISER = 9.0
OUTLIER = 3.0  # standard deviations
MIXTURE_STEPS = 100
MOST_CLUSTERED = 36_000  # sub-strokes: the mixture's time and memory grow as the square of this
NARROWEST_SHAPE = 1.0  # a floor on spreads, for primitives whose members coincide, such as dots
SHARPEST_GAMMA = 200.0
RELATION_STEPS = 15
FIRST_START_SPREAD = 2.0  # px, where the search for the relations' spread begins
NARROWEST_START = 0.5  # px: the pen is recorded to the nearest pixel
SAME_PART = 0.25  # two sub-strokes correspond if they differ by less than this share of their size
FEWEST_DRAWINGS = 40
MOST_PAIRED = 100  # drawings of a character, whose pairs grow as the square of this
FEWEST_DIFFERENCES = 10  # a spread estimated from fewer is often wrong by half


@dataclass(frozen=True, eq=False)
class Example:
    """One drawing as a program: its strokes' paths, and every sub-stroke in order."""

    paths: list[Floats]
    counts: tuple[int, ...]  # sub-strokes in each stroke
    shapes: Floats
    scales: Floats
    sizeable: np.ndarray  # which sub-strokes the library is learned from

    @classmethod
    def of(cls, drawing: Drawing) -> Self:
        """Short sub-strokes are left out of the library, unless they are whole strokes."""
        cut = [pauses.substrokes(stroke) for stroke in drawing.strokes]
        pieces = [(piece, len(stroke) == 1) for stroke in cut for piece in stroke]
        return cls(
            [np.concatenate(stroke) for stroke in cut],
            tuple(map(len, cut)),
            *spline.normalise(np.array([pauses.controls(piece) for piece, _ in pieces])),
            np.array([whole or len(piece) >= spline.MIN_POINTS for piece, whole in pieces]),
        )


def train_prior(
    characters: Sequence[Sequence[Drawing]], seed: int = 0, progress: Progress = silent
) -> Prior:
    """Fit the prior to several people's drawings of each character.

    A spread that they barely show, such as that of joins where no strokes touch, stays as shipped.
    """
    if (count := sum(map(len, characters))) < FEWEST_DRAWINGS:
        raise InputError(f"Learning needs at least {FEWEST_DRAWINGS} drawings, not {count}.")
    if max(map(len, characters)) < 2:
        raise InputError("Learning needs characters that were each drawn by several people.")
    groups = []
    for done, drawings in enumerate(characters):
        progress(done, 2 * len(characters))
        groups.append([Example.of(drawing) for drawing in drawings])
    examples = [example for group in groups for example in group]
    usual = load_prior()
    attachments, positions, start_spread = _relations(examples, usual)
    shape, scale = _part_spreads(groups, usual.spreads)
    spot = _spot_spread(groups, usual.spreads)
    spreads = Spreads(shape, scale, spot, start_spread, *_affine(groups))
    primitives = _primitives(examples, seed)
    progress(1, 1)
    stroke_count = Count.fit([len(example.counts) for example in examples])
    counts = _substroke_counts(examples)
    order = precedence.fit([example.paths for example in examples])
    return Prior(stroke_count, counts, primitives, attachments, positions, order, spreads)


def _substroke_counts(examples: list[Example]) -> tuple[Count, ...]:
    return tuple(
        Count.fit([n for e in examples if min(len(e.counts), TABLED_COUNTS) == k for n in e.counts])
        for k in range(1, TABLED_COUNTS + 1)
    )


def _primitives(examples: list[Example], seed: int) -> Primitives:
    """Cluster the sub-strokes, describe each cluster, and count which follows which."""
    shapes = np.concatenate([example.shapes[example.sizeable] for example in examples])
    scales = np.concatenate([example.scales[example.sizeable] for example in examples])
    labels = _cluster(shapes, scales, seed)
    members = [labels == label for label in range(labels.max() + 1)]
    concentrations = np.array([_concentration(scales[member]) for member in members])
    return Primitives(
        np.array([shapes[member].mean(axis=0) for member in members]),
        np.array([shapes[member].std(axis=0, ddof=1) for member in members]).clip(NARROWEST_SHAPE),
        concentrations,
        concentrations / [scales[member].mean() for member in members],
        _successions(examples, labels),
    )


def _cluster(shapes: Floats, scales: Floats, seed: int) -> Ints:
    """A label from 0 for each sub-stroke. Members of rare clusters join their next best."""
    features = np.column_stack([shapes.reshape(-1, COORDINATES), FRAME * scales, FRAME * scales])
    batches = -(-len(features) // MOST_CLUSTERED)
    sample = features[::batches]
    mixture = GaussianMixture(
        max(1, len(sample) // MEMBERS_PER_PRIMITIVE),
        covariance_type="diag",
        reg_covar=MIXTURE_REGULARISER,
        max_iter=MIXTURE_STEPS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = mixture.fit_predict(sample)
    common = np.flatnonzero(np.bincount(labels) >= FEWEST_MEMBERS)
    shares = (mixture.predict_proba(batch) for batch in np.array_split(features, batches))
    return np.concatenate([share[:, common].argmax(axis=1) for share in shares])


def _concentration(scales: Floats) -> float:
    """The maximum-likelihood Gamma's shape parameter."""
    if scales.mean() ** 2 >= SHARPEST_GAMMA * scales.var():
        return SHARPEST_GAMMA
    return stats.gamma.fit(scales, floc=0)[0]


def _successions(examples: list[Example], labels: Ints) -> Ints:
    size = labels.max() + 1
    tally, remaining = np.zeros((size + 1, size), dtype=np.int64), iter(labels)
    for example in examples:
        for kept in np.split(example.sizeable, np.cumsum(example.counts)[:-1]):
            for before, after in pairwise([-1, *(next(remaining) for _ in range(kept.sum()))]):
                tally[before, after] += 1
    return tally


def _relations(examples: list[Example], usual: Prior) -> tuple[Floats, Positions, Floats]:
    """The relations' probabilities, where free strokes begin, and the spread of attached starts.

    Which relation a stroke has is hidden, so the three are found by expectation maximisation.
    """
    cases = [(e.paths[i][0], e.paths[:i]) for e in examples for i in range(1, len(e.paths))]
    starts = np.array([start for start, _ in cases] + [e.paths[0][0] for e in examples])
    ranks = [len(earlier) for _, earlier in cases] + [0] * len(examples)
    if not cases:
        positions = Positions.fit(starts, ranks, np.ones(len(starts)))
        return usual.attachments, positions, usual.spreads.start
    squares, freedom = np.array([_misses(*case) for case in cases]) ** 2, np.ones(len(starts))
    shown = np.ones_like(squares)  # a start along a line shows only its miss across that line
    shown[:, -1] = (squares[:, -1] + 1e-9) / (squares[:, -1] + 1e-9).sum(axis=1, keepdims=True)
    weights, spread = np.full(len(Attachment), 1 / len(Attachment)), np.full(2, FIRST_START_SPREAD)
    for _ in range(RELATION_STEPS):
        positions = Positions.fit(starts, ranks, freedom)
        shares = np.array([_densities(*case, positions, spread) for case in cases]) * weights
        shares /= shares.sum(axis=1, keepdims=True)
        freedom[: len(cases)] = shares[:, Attachment.INDEPENDENT]
        weights = (shares.sum(axis=0) + 1) / (len(cases) + len(Attachment))
        total, count = (np.einsum("nk,nkd->d", shares[:, 1:], each) for each in (squares, shown))
        spread = np.sqrt(total / np.maximum(count, 1.0)).clip(NARROWEST_START)
    return weights, positions, spread


def _densities(
    start: Floats, earlier: list[Floats], positions: Positions, spread: Floats
) -> list[float]:
    """A start's density under each of the four relations."""
    joined = np.mean([attachment_densities(start, path, spread) for path in earlier], axis=0)
    return [np.exp(positions.log_prob(start, len(earlier))), *joined]


def _misses(start: Floats, earlier: list[Floats]) -> list[Floats]:
    """How a start misses the nearest earlier start, end, and point of any kind."""
    targets = [p[0] for p in earlier], [p[-1] for p in earlier], np.concatenate(earlier)
    return [min(start - np.array(points), key=lambda miss: miss @ miss) for points in targets]


def _alike(groups: list[list[Example]]) -> Iterator[tuple[Example, Example]]:
    """Pairs of people who drew a character with the same strokes and pauses."""
    return (
        pair
        for g in groups
        for pair in combinations(g[:MOST_PAIRED], 2)
        if pair[0].counts == pair[1].counts
    )


def _part_spreads(groups: list[list[Example]], usual: Spreads) -> tuple[float, float]:
    """How corresponding sub-strokes differ in shape, and in scale once size is allowed for."""
    shapes, scales = [], []
    for a, b in _alike(groups):
        same = np.abs(a.shapes - b.shapes).mean(axis=(1, 2)) < SAME_PART * FRAME
        if same.all():
            shapes.extend((a.shapes - b.shapes)[a.sizeable & b.sizeable].ravel())
        if same.all() and len(same) > 1:
            scales.extend(a.scales - b.scales * a.scales.sum() / b.scales.sum())
    return pair_spread(shapes, usual.shape), pair_spread(scales, usual.scale)


def _spot_spread(groups: list[list[Example]], usual: Spreads) -> float:
    """How the places differ at which two people begin a stroke along the same earlier one."""
    differences = []
    for pair in _alike(groups):
        for rank in range(1, len(pair[0].paths)):
            (first, here), (second, there) = (_touch(example, rank) for example in pair)
            if first == second >= 0:
                differences.append((here - there) * pair[0].counts[first])
    return pair_spread(differences, usual.spot)


def _touch(example: Example, rank: int) -> tuple[int, float]:
    """The earlier stroke whose middle a stroke begins on, or −1, and how far along it."""
    for number, path in enumerate(example.paths[:rank]):
        gaps = np.hypot(*(path - example.paths[rank][0]).T)
        if gaps.min() < OUTLIER < min(gaps[0], gaps[-1]):
            return number, gaps.argmin() / (len(path) - 1)
    return -1, 0.0


def pair_spread(differences: list[float], usual: float) -> float:
    """The paper's estimate: the RMS deviation from each pair's mean, without outliers."""
    if np.count_nonzero(differences) < FEWEST_DIFFERENCES:
        return usual
    kept = stats.sigmaclip(
        np.concatenate([differences, np.negative(differences)]), OUTLIER, OUTLIER
    )
    return float(kept.clipped.std() or np.std(differences)) / 2


def _affine(groups: list[list[Example]]) -> tuple[Floats, Floats]:
    """The covariance of stretches, and the spread of shifts, from each character's mean."""
    stretches, shifts = [], []
    for group in groups:
        inks = [np.concatenate(example.paths) for example in group]
        centres = np.array([ink.mean(axis=0) for ink in inks])
        extents = np.array([np.ptp(ink, axis=0) for ink in inks]) + PEN_WIDTH
        stretches.extend(extents.mean(axis=0) / extents)
        shifts.extend(centres.mean(axis=0) - centres)
    return np.cov(np.transpose(stretches)), np.std(shifts, axis=0)
