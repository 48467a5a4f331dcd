"""Reads a solid patch of ink as a person would draw it: an outline, and a scribble inside."""

import numpy as np
from scipy import ndimage

from generation.ink.arrays import Floats, Mask
from generation.ink.geometry import as_points, as_xy, respaced
from generation.ink.raster import PEN_WIDTH

SOLID = 1.4 * PEN_WIDTH  # px from the paper; lines that cross or run together are never so deep
LONGEST = 6.0  # times its depth; a longer patch is a line made by a broad pen
SWEEP = 0.45 * PEN_WIDTH  # px by which each sweep moves on
MOST_SWEEPS = 18  # nobody colours a large patch closely
SLOPE = np.exp(-0.3j * np.pi)  # of the sweeps: up to the right


def hollowed(mask: Mask) -> tuple[Mask, list[Floats]]:
    """The ink with only the outline of each patch, and the scribbles that colour them in."""
    depth = ndimage.distance_transform_edt(mask)
    insides, outlines, scribbles = ndimage.label(depth > PEN_WIDTH)[0], mask.copy(), []
    for number, box in enumerate(ndimage.find_objects(insides), 1):
        inside = insides[box] == number
        deepest = depth[box][inside].max()
        if deepest >= SOLID and max(inside.shape) <= LONGEST * deepest:
            outlines[box] &= ~inside
            places = np.argwhere(inside)[:, ::-1] + (box[1].start, box[0].start)
            scribbles += _on_ink(_zigzag(places), mask)
    return outlines, scribbles


def _zigzag(places: Floats) -> Floats:
    """From side to side across some pixels, with points 1 px apart."""
    turned = as_points(places) / SLOPE
    across = turned.imag - turned.imag.min()
    rows = (across / max(SWEEP, across.max() / MOST_SWEEPS)).astype(int)
    tips = []
    for number, row in enumerate(np.unique(rows)):
        own = turned[rows == row]
        tips.append(complex((own.real.min, own.real.max)[number % 2](), own.imag.mean()))
    return respaced(as_xy(np.array(tips) * SLOPE), 1.0)


def _on_ink(path: Floats, mask: Mask) -> list[Floats]:
    """In pieces, where it would cross the paper in a crescent's hollow."""
    runs = ndimage.label(mask[tuple(path.round().astype(int).T[::-1])])[0]
    return [path[run] for run in ndimage.find_objects(runs) if len(path[run]) > PEN_WIDTH]
