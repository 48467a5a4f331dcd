"""Finds the long, nearly straight lines in an image, and follows each as the page curls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.transform import hough_line

from generation.ink.arrays import Floats, Ints, Mask, Singles

ANGLES = np.radians(np.arange(-45, 45, 0.5))  # from the horizontal
VOTERS = 4_000  # points on lines that are sampled to find their directions
BIN = 3  # px, in which their votes are pooled
MOST_LINES = 120
SHORTEST = 0.18  # of the image's side
FAINTEST = 0.015  # contrast
PIECE = 12  # px along a line, in each of which its place is measured
REACH = 7  # px to either side, within which it is followed
ACROSS = np.arange(-REACH, REACH + 1)


@dataclass(frozen=True)
class Line:
    columns: Ints
    rows: Floats  # of its middle, in each column
    profile: Floats  # its median contrast at each offset in ACROSS
    palest: Floats  # the same where it is pale, if it is much darker for most of its length

    @property
    def slope(self) -> float:
        return float(self.rows[-1] - self.rows[0]) / len(self.rows)

    def band(self, height: int) -> Ints:
        """The rows of the pixels near it, for each offset in ACROSS and each column."""
        return (np.round(self.rows).astype(np.int64) + ACROSS[:, None]).clip(0, height - 1)


def level_lines(contrast: Singles, grain: Singles) -> list[Line]:
    """Those within 45° of the horizontal, each once."""
    taken, found = np.zeros(contrast.shape, bool), []
    for columns, rows in _followed(contrast, *_candidates(contrast, grain)):
        middle = np.round(rows).astype(np.int64)
        if taken[middle, columns].mean() < 0.4:
            found.append(Line(columns, rows, *_profiles(contrast, columns[::5], rows[::5])))
            taken[found[-1].band(len(taken))[REACH - 2 : REACH + 3], columns] = True
    return found


def _candidates(contrast: Singles, grain: Singles) -> tuple[Floats, Floats]:
    """The first rows and the slopes of lines on which many ridges lie, the likeliest first."""
    ridges = contrast[2:-2, ::2] - np.maximum(contrast[:-4, ::2], contrast[4:, ::2])
    rows, columns = np.nonzero(ridges > np.maximum(1.5 * grain[2:-2, ::2], FAINTEST))
    if 2 * len(rows) < SHORTEST * max(contrast.shape):
        return np.zeros(0), np.zeros(0)
    chosen = np.random.default_rng(0).permutation(len(rows))[:VOTERS]
    voters = np.zeros([side // BIN + 1 for side in contrast.shape], bool)
    voters[(rows[chosen] + 2) // BIN, 2 * columns[chosen] // BIN] = True
    counts, _, distances = hough_line(voters, ANGLES + np.pi / 2)
    votes = counts - ndimage.uniform_filter1d(counts.astype(np.float32), 7, axis=0)
    is_peak = votes == ndimage.maximum_filter(votes, (3, 3))
    at, turn = np.nonzero(is_peak & (votes > max(5, 0.15 * votes.max())))
    order = np.argsort(-votes[at, turn])[:MOST_LINES]
    angles = ANGLES[turn[order]]
    return BIN * distances[at[order]] / np.cos(angles) + 1 - np.tan(angles), np.tan(angles)


def _followed(contrast: Singles, firsts: Floats, slopes: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Near each line, the longest stretch of a gentle curve along which there is a ridge."""
    count, least = contrast.shape[1] // PIECE, max(5, SHORTEST * max(contrast.shape) / PIECE)
    if count < least or not len(firsts):
        return
    pieces = _pieces(contrast, firsts, slopes, count)
    curves, on = _curves(pieces)
    middles = (curves @ _powers((np.arange(count) + 0.5) / count).T).round().astype(np.int64)
    heights = np.take_along_axis(pieces, (middles + REACH).clip(0, 2 * REACH)[None], 0)[0]
    columns = np.arange(contrast.shape[1])
    powers = _powers(columns / (count * PIECE))
    support = on.sum(axis=1)
    usual = np.sort(np.where(on, heights, np.inf))[np.arange(len(on)), support // 2]
    starts, stops = _longest_runs(heights > 0.3 * usual[:, None])
    within = (np.arange(count) >= starts[:, None]) & (np.arange(count) < stops[:, None])
    is_line = (stops - starts >= least) & ((on & within).sum(axis=1) > 0.6 * (stops - starts))
    order = np.argsort(-support, kind="stable")
    for n in order[is_line[order]]:
        run = np.s_[max(0, (starts[n] - 1) * PIECE) : (stops[n] + 1) * PIECE]
        rows = firsts[n] + slopes[n] * columns[run] + powers[run] @ curves[n]
        yield columns[run], rows.clip(0, len(contrast) - 1)


def _pieces(contrast: Singles, firsts: Floats, slopes: Floats, count: int) -> Singles:
    """The contrast by offset, line and piece: a median of three, which a crossing does not move."""
    columns = np.arange(PIECE // 6, count * PIECE, PIECE // 3)
    rows = np.round(firsts[:, None] + slopes[:, None] * columns).astype(np.int64)
    padded = np.pad(contrast[:, columns], ((2 * REACH + 1,) * 2, (0, 0)))
    rows = rows.clip(-REACH - 1, len(contrast) + REACH) + 2 * REACH + 1
    places = rows * len(columns) + np.arange(len(columns))
    levels = padded.take(places + (ACROSS * len(columns))[:, None, None])
    one, two, three = (levels[..., n::3] for n in range(3))
    return np.maximum(np.minimum(one, two), np.minimum(np.maximum(one, two), three))


def _curves(pieces: Singles) -> tuple[Floats, Mask]:
    """For each line, a parabola through the ridges beside it, and which pieces lie on that."""
    ridges = pieces[1:-1] - pieces.min(axis=0)
    powers = _powers((np.arange(pieces.shape[2]) + 0.5) / pieces.shape[2])
    expected = np.zeros(pieces.shape[1:], np.float32)
    for tolerance in (2.5, 2.0, 1.5):
        nearness = 1 / (1 + ((ACROSS[1:-1, None, None].astype(np.float32) - expected) / 3) ** 2)
        peaks = (ridges * nearness).argmax(axis=0)[None]
        before, top, after = (np.take_along_axis(pieces, peaks + n, 0)[0] for n in range(3))
        offsets = ACROSS[peaks[0] + 1] + (after - before) / np.maximum(before + top + after, 1e-6)
        seen = np.take_along_axis(ridges, peaks, 0)[0] > FAINTEST
        weighted = (seen & (np.abs(offsets - expected) < tolerance))[:, None] * powers.T
        normal = weighted @ powers + np.diag([1e-6, 1e-3, 1e-3])
        curves = np.linalg.solve(normal, weighted @ offsets[..., None])[..., 0]
        expected = (curves @ powers.T).astype(np.float32)
    return curves, seen & (np.abs(offsets - expected) < 1)


def _powers(shares: Floats) -> Floats:
    return np.vander(2 * shares - 1, 3, increasing=True)


def _longest_runs(present: Mask) -> tuple[Ints, Ints]:
    """Where each row's longest starts and stops. Gaps of up to two are bridged."""
    bridged = ndimage.grey_closing(present, (1, 3))
    places = np.arange(1, present.shape[1] + 1)
    lengths = places - np.maximum.accumulate(places * ~bridged, axis=1)
    stops = lengths.argmax(axis=1) + 1
    return stops - lengths.max(axis=1), stops


def _uninked(sections: Floats) -> Mask:
    """Where a line is pale, if it is much darker for most of its length: a stroke runs along it."""
    weights = ndimage.median_filter(sections[REACH - 2 : REACH + 3].sum(axis=0), 9)
    low, usual = np.sort(weights)[[len(weights) // 5, len(weights) // 2]]
    return weights <= (1.3 * low if 0.2 * usual < low < 0.65 * usual else np.inf)


def _profiles(contrast: Singles, columns: Ints, rows: Floats) -> tuple[Floats, Floats]:
    above = np.floor(rows).astype(np.int64)
    band = (above + np.arange(-REACH, REACH + 2)[:, None]).clip(0, len(contrast) - 1)
    levels = contrast[band, columns]
    sections = levels[:-1] + (rows - above) * np.diff(levels, axis=0)
    profile, pale = _profile(sections), _uninked(sections)
    return profile, profile if pale.all() else _profile(sections[:, pale])


def _profile(sections: Floats) -> Floats:
    """The median contrast across a path, without that of its neighbours or of the paper."""
    ordered, count = np.sort(sections), sections.shape[1]  # np.median takes several times as long
    profile = (ordered[:, (count - 1) // 2] + ordered[:, count // 2]) / 2
    for side in (profile[REACH - 1 :: -1], profile[REACH + 1 :]):
        np.minimum.accumulate(side, out=side)
    return np.where(profile > 0.08 * profile.max(), profile, 0)
