"""What the copyist learns from: one person's drawing, and where another put each point of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand import order
from generation.bpl.hand.alignment import headings, warped
from generation.bpl.hand.correspondence import Correspondence, correspondence
from generation.bpl.hand.fluency import FLUENCY, SAMPLING, fluent
from generation.bpl.hand.paths import SPACING, spaced, unit_of
from generation.bpl.hand.transformer import evened, laid_out
from generation.bpl.parse.tracing import traced
from generation.ink.arrays import Floats, Singles
from generation.ink.drawing import Drawing
from generation.ink.geometry import gaussian_smoothed, resample
from generation.ink.picture import Ink, Picture
from generation.ink.raster import rasterize

MOST_POINTS = 220  # a longer drawing is mostly colouring in
TARGETS = 19  # that each drawing is paired with
FLUENT_TARGETS = 7
TRACED_SHARE = 0.5  # of the targets that have strokes
CLOSER_SHARE = 0.4  # of pairs, in which the target is first warped part of the way to the copy
MISS, VEER = 2.6, 0.55  # units and radians; past these, on average, a pair is misaligned
LEAP = 9.0  # points of the copy between two of the target
HEADING_WEIGHT = 5.0  # units for a radian, in pairing points
SHORTEST_WORD, LONGEST_WORD = 2, 4
LETTER_GAPS = 2.0, 14.0  # units
OWN_SLANT = 0.4  # the share of its own slant and proportions that a letter keeps in a word


@dataclass(frozen=True, eq=False)
class Pair:
    """Rows from `laid_out`, with the target's x and y and then the copy's."""

    rows: Singles
    looseness: float  # how far the copy is from the target, over what is usual for the character
    is_fluent: bool
    is_target_traced: bool
    is_copy_traced: bool


def pairs_of(
    inks: Sequence[Ink], planner: Mapping[str, Singles], rng: np.random.Generator
) -> list[Pair]:
    """From drawings of one thing: as recorded and, if they have strokes, as if with a stylus."""
    made = _pairs(inks, planner, TARGETS, False, rng)
    drawings = [ink for ink in inks if isinstance(ink, Drawing)]
    smooth = [fluent(d, rng.uniform(*FLUENCY), rng.uniform(*SAMPLING)) for d in drawings]
    return made + _pairs(smooth, planner, FLUENT_TARGETS, True, rng)


def _pairs(
    inks: Sequence[Ink],
    planner: Mapping[str, Singles],
    each: int,
    is_fluent: bool,
    rng: np.random.Generator,
) -> list[Pair]:
    copies = {ink: paths for ink in inks if sum(map(len, paths := _paths(ink))) <= MOST_POINTS}
    seen = [_picture(ink) if rng.random() < TRACED_SHARE else ink for ink in copies]
    targets, made, distances = [copies.get(ink) or _paths(ink) for ink in seen], [], []
    for own, (ink, strokes) in enumerate(copies.items()):
        is_traced = isinstance(ink, Picture)
        if is_traced:
            [route] = order.routes(strokes, 1, planner, rng)
            strokes = [np.concatenate(strokes)[indices] for indices in route.indices]
        for other in rng.permutation(np.delete(np.arange(len(seen)), own))[:each]:
            target = targets[other]
            scale = _radius(target) / _radius(strokes)
            found = correspondence(target, [spaced(scale * s) for s in strokes], rng)
            share = rng.random() if rng.random() < CLOSER_SHARE else 0.0
            if found and (rows := _aligned(np.concatenate(target), found, share)) is not None:
                is_seen = isinstance(seen[other], Picture)
                made.append(Pair(rows, _distance(rows), is_fluent, is_seen, is_traced))
                distances += [] if share else [made[-1].looseness]
    usual = np.median([*distances, 2 * SPACING])
    return [replace(pair, looseness=pair.looseness / usual) for pair in made]


def _picture(ink: Ink) -> Picture:
    if isinstance(ink, Picture):
        return ink
    return Picture.from_mask(rasterize(ink.in_frame()).mask)


def _paths(ink: Ink) -> list[Floats]:
    """Evenly spaced in units, about their centre."""
    paths = ink.paths if isinstance(ink, Drawing) else traced(ink)
    unit = unit_of(paths)
    even = [spaced(path / unit) for path in paths]
    centre = np.concatenate(even).mean(axis=0)
    return [path - centre for path in even]


def _radius(paths: Sequence[Floats]) -> float:
    return float(np.sqrt(np.concatenate(paths).var(axis=0).sum() + 1))


def _distance(rows: Singles) -> float:
    return float(np.sqrt(np.square(rows[:, 4:] - rows[:, 2:4]).sum(axis=1).mean())) + 0.1


def _aligned(points: Floats, found: Correspondence, share: float) -> Singles | None:
    """The copy's place for each point of the target, once that has gone `share` of the way."""
    both = np.hstack([points + share * (found.warped - points), found.warped])
    strokes, faults = [], []
    for indices, copy in zip(found.indices, found.strokes, strict=True):
        target = evened(both[indices])
        moved, copy = target[1:-1, 2:], resample(copy, max(len(copy), 4))
        looks = [np.hstack([path, HEADING_WEIGHT * headings(path)]) for path in (moved, copy)]
        spots = np.concatenate([[0], warped(cdist(*looks)), [len(copy) - 1]])
        spots = gaussian_smoothed(spots[:, None], 1.2)[:, 0].clip(0, len(copy) - 1)
        if np.diff(spots).max() > LEAP / 2:
            return None
        look = np.column_stack([np.interp(spots, np.arange(len(copy)), c) for c in looks[1].T])
        faults.append(np.linalg.norm((look[1:-1] - looks[0]).reshape(-1, 2, 2), axis=2))
        strokes.append(np.hstack([target[:, :2], look[:, :2]]))
    misses, veers = np.concatenate(faults).T
    is_amiss = (
        misses.mean() > MISS or misses.max() > 5 * MISS or veers.mean() > VEER * HEADING_WEIGHT
    )
    return None if is_amiss else laid_out(strokes).astype(np.float32)


def words(pairs: Sequence[Pair], count: int, rng: np.random.Generator) -> list[Pair]:
    """Pairs that are alike in kind and looseness, side by side on a baseline."""
    short = [pair for pair in pairs if len(pair.rows) < MOST_POINTS / 2]
    short.sort(key=lambda p: (p.is_fluent, p.is_target_traced, p.is_copy_traced, p.looseness))
    starts = rng.integers(max(len(short), 1), size=count if short else 0)
    sizes = rng.integers(SHORTEST_WORD, LONGEST_WORD + 1, len(starts))
    return [_word(short[at : at + size], rng) for at, size in zip(starts, sizes, strict=True)]


def _word(letters: Sequence[Pair], rng: np.random.Generator) -> Pair:
    looseness, rights, made = letters[0].looseness, np.zeros(2), []
    shared = np.eye(2) + looseness * rng.normal(0, [[0.1, 0.0], [0.1, 0.1]])
    for letter in letters:
        rows = letter.rows.copy()
        target, copy = (rows[:, n : n + 2] - rows[:, n : n + 2].mean(axis=0) for n in (2, 4))
        slant = np.linalg.solve(target.T @ target + 500 * np.eye(2), target.T @ (copy - target))
        copy = (copy - (1 - OWN_SLANT) * target @ slant) @ shared * rng.lognormal(0, looseness / 14)
        gaps = rng.uniform(*LETTER_GAPS) * np.array([1, rng.lognormal(0, looseness / 3)])
        drops = rng.normal(0, 3) * np.array([1, 0.7]) + [0, rng.normal(0, 1.5 * looseness)]
        for n, xy in enumerate((target, copy)):
            xy += np.array([rights[n] + gaps[n] - xy[:, 0].min(), drops[n] - xy[:, 1].max()])
            rows[:, 2 + 2 * n : 4 + 2 * n], rights[n] = xy, xy[:, 0].max()
        made.append(rows)
    rows = np.concatenate(made)
    rows[:, 2:] -= rows[:, 2:].mean(axis=0)
    target, copy = np.hsplit(rows[:, 2:].astype(float), 2)
    rows[:, 4:] *= _radius([target]) / _radius([copy])
    return replace(letters[0], rows=rows)
