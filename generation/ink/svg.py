"""Ink as SVG, in the colour of the text around it.

A stroke is a `<path class="stroke">` of straight segments, whose `data-times` has the time of each
point in ms. A still picture is a `<path class="fill">`; a movie of pixels is many, each with the
`data-at` when it appears. The browser animates these, and needs nothing else.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.measure import find_contours

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import FRAME, Drawing
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.smoothing import smoothed

LINE_WIDTH = 3.6  # px in the frame
# One for each stroke, in turn. They read on paper and on a dark page, and differ in lightness.
STROKE_COLOURS = ("#d1495b", "#2a7fd4", "#2a9d6f", "#e08a00", "#9b5de5", "#00a6b8", "#a9714b")
RULE_COLOUR = "#8884"


def figure(ink: Ink, *, coloured: bool = False, smooth: bool = True) -> str:
    """One character. `coloured` gives each stroke its own colour."""
    return document(marks(ink, coloured, smooth))


def sheet(
    inks: Sequence[Ink | None],
    columns: int | None = None,
    *,
    coloured: bool = False,
    smooth: bool = True,
    paper: str | None = None,
) -> str:
    """A ruled grid, square unless `columns` is given; each `<g class="cell">` has its own clock."""
    rows, columns = grid_shape(len(inks), columns)
    width, height = columns * FRAME, rows * FRAME
    rules = [f"M{column * FRAME} 0V{height}" for column in range(1, columns)]
    rules += [f"M0 {row * FRAME}H{width}" for row in range(1, rows)]
    parts = [f'<rect width="{width}" height="{height}" fill="{paper}"/>'] if paper else []
    parts.append(f'<path class="rules" d="{"".join(rules)}" stroke="{RULE_COLOUR}"/>')
    for index, ink in enumerate(inks):
        if ink is not None:
            row, column = divmod(index, columns)
            box = f'x="{column * FRAME}" y="{row * FRAME}" width="{FRAME}" height="{FRAME}"'
            parts.append(f'<svg {box}><g class="cell">{marks(ink, coloured, smooth)}</g></svg>')
    return document("".join(parts), width, height)


def grid_shape(count: int, columns: int | None = None) -> tuple[int, int]:
    """Rows and columns for `count` cells: as square as can be, unless `columns` is given."""
    columns = columns or max(1, math.ceil(math.sqrt(count)))
    return max(1, math.ceil(count / columns)), columns


def document(body: str, width: int = FRAME, height: int = FRAME) -> str:
    """An `<svg>` around some marks."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="ink" viewBox="0 0 {width} {height}" '
        f'fill="none" stroke-linecap="round" stroke-linejoin="round">{body}</svg>'
    )


def marks(ink: Ink, coloured: bool = False, smooth: bool = True) -> str:
    """One character's paths, in the frame."""
    if isinstance(ink, Drawing):
        strokes = (smoothed(ink) if smooth else ink).strokes
        return "".join(_stroke(stroke, colour(n, coloured)) for n, stroke in enumerate(strokes))
    scale = f'transform="scale({FRAME / max(ink.pixels.shape):.5f})"'
    if ink.arrival is None or ink.stroke is None:
        outline = f'd="{_outline(ink)}" fill-rule="evenodd"'
        return f'<path class="fill" {outline} fill="currentColor" {scale}/>'
    moments = sorted(set(zip(ink.arrival[ink.mask], ink.stroke[ink.mask], strict=True)))
    patches = "".join(
        f'<path class="fill" data-at="{at:.0f}" fill="{colour(int(stroke), coloured)}" '
        f'd="{_runs(ink.mask & (ink.arrival == at) & (ink.stroke == stroke))}"/>'
        for at, stroke in moments
    )
    return f'<g {scale} shape-rendering="crispEdges">{patches}</g>'


def colour(stroke: int, coloured: bool = True) -> str:
    """The colour of a stroke, counted from 0."""
    return STROKE_COLOURS[stroke % len(STROKE_COLOURS)] if coloured else "currentColor"


def _stroke(stroke: Floats, paint: str) -> str:
    points = stroke if len(stroke) > 1 else stroke[[0, 0]]  # a line of no length shows as a dot
    times = " ".join(f"{t:.0f}" for t in points[:, 2].tolist())
    return (
        f'<path class="stroke" d="{polyline(points[:, :2] + 0.5)}" data-times="{times}" '
        f'stroke="{paint}" stroke-width="{LINE_WIDTH}"/>'
    )


def polyline(points: Floats) -> str:
    """Path data through (n, 2) points."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points.tolist())


def _outline(picture: Picture) -> str:
    """The ink's edge, eased by less than a pixel so that a one-pixel line still shows."""
    eased = gaussian_filter(np.pad(picture.pixels, 2) / FULL_INK, 0.55)
    contours = find_contours(eased, 0.5, fully_connected="high")
    return "".join(polyline(contour[:, ::-1] - 1.5) + "Z" for contour in contours)


def _runs(mask: Mask) -> str:
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    spans = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    return "".join(f"M{start} {row}H{end}v1H{start}z" for row, start, end in spans)
