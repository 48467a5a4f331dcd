"""Takes the printed lines off ruled or squared paper, and leaves the ink that crosses them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy import ndimage

from generation.ink.arrays import Floats, Mask, Singles
from generation.ink.photos.lines import ACROSS, Line, level_lines
from generation.ink.photos.paper import Paper

Turn = Callable[[np.ndarray], np.ndarray]  # to the view in which a line is level

FAMILY = 6  # fewer parallel lines than this may have been drawn
PARALLEL = 0.15  # in slope; perspective fans them by up to this
SLENDER = 45  # a printed line is at least this many times as long as it is wide
UNEVEN = 1.25  # and is nowhere darker than this, by its median
AT_EDGE, NEAR_EDGE = 0.012, 0.05  # of the image's side
SLANTS = np.array([0, -0.5, 0.5, -1, 1, -2, 2])  # at which ink may cross a line


def without_rules(paper: Paper) -> tuple[Singles, Singles]:
    """The paper's contrast less its rules, and that of the rules."""
    edges = paper.steps.copy()
    edges[[0, -1]] = edges[:, [0, -1]] = True
    distances = ndimage.distance_transform_cdt(~edges) / max(edges.shape)
    printed = np.zeros_like(paper.contrast)
    found: list[tuple[Turn, Line]] = [
        (turn, line)
        for turn in (np.asarray, np.transpose)
        for line in level_lines(turn(paper.contrast), turn(paper.grain))
    ]
    rules = _as_printed(list(compress(found, _are_printed(found, distances, paper.contrast))))
    for turn, line in rules:
        _print(line, turn(printed))
    contrast = np.maximum(paper.contrast - UNEVEN * printed, 0)
    for turn, line in rules:
        _mend(line, turn(contrast), turn(paper.contrast))
    return contrast, printed


def _are_printed(found: list[tuple[Turn, Line]], distances: Floats, image: Singles) -> Mask:
    """Lines that run from edge to edge, or that have many long siblings just like them.

    On a page that has those, so is any other long line that is hardly darker, such as a margin.
    """
    lengths = np.array([len(line.columns) for _, line in found])
    weights = np.array([line.profile.sum() + 1e-6 for _, line in found])
    shapes = lengths * np.array([line.profile.max() for _, line in found]) / weights
    slender = shapes > SLENDER
    angles = np.array([line.slope + np.pi * (turn is np.transpose) for turn, line in found])
    alike = np.abs(np.log(weights / weights[:, None])) < 0.6
    siblings = slender & alike & (np.abs(angles - angles[:, None]) < PARALLEL)
    gaps = np.reshape([_reach(line, turn(distances), turn(image)) for turn, line in found], (-1, 2))
    ends = (gaps < NEAR_EDGE).sum(axis=1)
    usual = (siblings * lengths).sum(axis=1) / np.maximum(siblings.sum(axis=1), 1)
    family = (siblings.sum(axis=1) >= FAMILY) & ((lengths > 0.6 * usual) | (ends > 0))
    crosses = (gaps < AT_EDGE).all(axis=1)
    printed = family | (crosses & (shapes > SLENDER / 2) & (lengths > 0.3 * min(image.shape)))
    if not family.any():
        return printed
    is_long = lengths > np.where(ends, 0.6, 0.85) * np.median(lengths[family])
    return printed | (slender & is_long & (weights < 3 * np.median(weights[family])))


def _as_printed(rules: list[tuple[Turn, Line]]) -> list[tuple[Turn, Line]]:
    """A rule that is darker than the others, but in part like them, has a stroke along it."""
    if len(rules) < FAMILY:
        return rules
    usual = np.median([line.profile.sum() for _, line in rules])
    return [
        (turn, replace(line, profile=line.palest))
        if 0.75 * usual < line.palest.sum() < UNEVEN * usual < line.profile.sum() / UNEVEN
        else (turn, line)
        for turn, line in rules
    ]


def _reach(line: Line, distances: Floats, contrast: Singles) -> Floats:
    """How far each end of the line is from an edge, as a share of the image's side."""
    rows = np.round(line.rows).astype(int)
    dark = contrast[rows, line.columns] >= 0.3 * line.profile.max()
    at = [dark.argmax(), len(dark) - 1 - dark[::-1].argmax()]
    (height, width), (down, across) = contrast.shape, distances.shape
    return distances[rows[at] * down // height, line.columns[at] * across // width]


def _print(line: Line, printed: Singles) -> None:
    """Add the line, a little wider than it is, since its place is known only so well."""
    rows = line.band(len(printed))[line.profile + np.roll(line.profile, 1) > 0]
    offsets = rows - line.rows
    inward = offsets - offsets.clip(-0.4, 0.4)
    printed[rows, line.columns] += np.interp(inward, ACROSS, line.profile)


def _mend(line: Line, contrast: Singles, before: Singles) -> None:
    """Restore the line where there is ink on both sides of it, straight across or aslant."""
    reach = int(np.abs(ACROSS[line.profile >= line.profile.max() / 3]).max()) + 2
    middle = np.round(line.rows).astype(int)
    above, below = (
        contrast[(middle + side).clip(0, len(contrast) - 1), line.columns]
        for side in (-reach, reach)
    )
    inked = np.convolve(np.maximum(above, below) > 0.06, np.ones(2 * reach + 1), "same")
    at, across = np.flatnonzero(inked), np.arange(1 - reach, reach)[:, None]
    ends = (
        ink.take(at + np.round(SLANTS[:, None, None] * (side - across)).astype(int), mode="clip")
        for ink, side in ((above, -reach), (below, reach))
    )
    place = (middle[at] + across).clip(0, len(contrast) - 1), line.columns[at]
    bridge = np.minimum(np.minimum(*ends).max(axis=0), before[place])
    contrast[place] = np.maximum(contrast[place], bridge)
