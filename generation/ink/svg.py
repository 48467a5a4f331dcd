"""Ink as SVG, in the colour of the text around it.

A stroke is a `<path class="stroke">` of straight segments, whose `data-times` has the time of each
point in ms. A still picture is a `<path class="fill">`; a movie of pixels is many, each with the
`data-at` when it appears. The browser animates these, and needs nothing else.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.measure import find_contours

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import FRAME, Drawing
from generation.ink.look import Look
from generation.ink.picture import FULL_INK, Ink, Picture

# One for each stroke, in turn. They read on paper and on a dark page, and differ in lightness.
STROKE_COLOURS = ("#d1495b", "#2a7fd4", "#2a9d6f", "#e08a00", "#9b5de5", "#00a6b8", "#a9714b")
RULE_COLOUR = "#8884"
FINE_PEN = 2.0  # px; a finer line would show steps of a tenth of a pixel


def figure(
    ink: Ink, look: Look | None = None, *, coloured: bool = False, smooth: bool = True
) -> str:
    """One character. `coloured` gives each stroke its own colour."""
    return cell(marks(ink, look, coloured, smooth), look)


def figures(inks: Sequence[Ink], *, coloured: bool = False) -> list[str]:
    """Drawings of one thing, in one pen and one shape of cell."""
    look = Look.shared_by(inks)
    return [figure(ink, look, coloured=coloured) for ink in inks]


def sheet(
    inks: Sequence[Ink | None],
    columns: int | None = None,
    *,
    look: Look | None = None,
    coloured: bool = False,
    smooth: bool = True,
    paper: str | None = None,
) -> str:
    """A ruled grid, square unless `columns` is given; each `<g class="cell">` has its own clock."""
    look = look or Look.of_sheet(inks)
    rows, columns = look.grid(len(inks), columns)
    width, height = columns * FRAME, rows * look.height
    rules = [f"M{column * FRAME} 0V{height}" for column in range(1, columns)]
    rules += [f"M0 {row * look.height}H{width}" for row in range(1, rows)]
    parts = [f'<rect width="{width}" height="{height}" fill="{paper}"/>'] if paper else []
    parts.append(f'<path class="rules" d="{"".join(rules)}" stroke="{RULE_COLOUR}"/>')
    size = f'width="{FRAME}" height="{look.height}" viewBox="{_window(look)}"'
    looks = look.by_row(inks, columns)
    for index, ink in enumerate(inks):
        if ink is not None:
            row, column = divmod(index, columns)
            box = f'x="{column * FRAME}" y="{row * look.height}" {size}'
            drawn = marks(ink, looks[row], coloured, smooth)
            parts.append(f'<svg {box}><g class="cell">{drawn}</g></svg>')
    return _document("".join(parts), f"0 0 {width} {height}")


def cell(body: str, look: Look | None = None) -> str:
    """An `<svg>` around marks in the frame. A word's has the class `word` or `word line`."""
    look = look or Look()
    return _document(body, _window(look), "ink" + " word" * look.is_wide + " line" * look.is_line)


def marks(ink: Ink, look: Look | None = None, coloured: bool = False, smooth: bool = True) -> str:
    """One character's paths, in the frame."""
    if isinstance(ink, Drawing):
        drawing, pen = (look or Look()).inked(ink, smooth)
        return "".join(_stroke(s, colour(n, coloured), pen) for n, s in enumerate(drawing.strokes))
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


def _document(body: str, window: str, classes: str = "ink") -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{classes}" viewBox="{window}" '
        f'fill="none" stroke-linecap="round" stroke-linejoin="round">{body}</svg>'
    )


def _window(look: Look) -> str:
    return f"0 {look.top} {FRAME} {look.height}"


def _stroke(stroke: Floats, paint: str, pen: float) -> str:
    points = stroke if len(stroke) > 1 else stroke[[0, 0]]  # a line of no length shows as a dot
    times = " ".join(f"{t:.0f}" for t in points[:, 2].tolist())
    path = polyline(points[:, :2] + 0.5, 1 if pen > FINE_PEN else 2)
    return (
        f'<path class="stroke" d="{path}" data-times="{times}" '
        f'stroke="{paint}" stroke-width="{pen}"/>'
    )


def polyline(points: Floats, decimals: int = 1) -> str:
    """Path data through (n, 2) points."""
    return "M" + "L".join(f"{x:.{decimals}f} {y:.{decimals}f}" for x, y in points.tolist())


def _outline(picture: Picture) -> str:
    """The ink's edge, eased by less than a pixel so that a one-pixel line still shows."""
    eased = gaussian_filter(np.pad(picture.pixels, 2) / FULL_INK, 0.55)
    contours = find_contours(eased, 0.5, fully_connected="high")
    return "".join(polyline(contour[:, ::-1] - 1.5) + "Z" for contour in contours)


def _runs(mask: Mask) -> str:
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    spans = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    return "".join(f"M{start} {row}H{end}v1H{start}z" for row, start, end in spans)
