"""Evens out how strokes were recorded, so that only how they were drawn remains."""

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.geometry import gaussian_smoothed, path_length, resample, respaced

FINE_STEP = 0.5  # px between the points that are smoothed
SMOOTHING = 1.2  # px along the stroke; hides a mouse's whole-pixel steps, and keeps corners
STEP = 1.5  # px between the points that are kept
MOST_POINTS = 4_000  # in a drawing; a longer scribble gets wider steps


def smoothed(drawing: Drawing, fineness: float = 1.0) -> Drawing:
    """Each stroke smoothed and evenly spaced, with its ends in place. `fineness` scales both."""
    lengths = [path_length(stroke) for stroke in drawing.strokes]
    step = max(STEP * fineness, sum(lengths) / MOST_POINTS)
    pairs = zip(drawing.strokes, lengths, strict=True)
    return Drawing(tuple(_smoothed(stroke, length, step) for stroke, length in pairs))


def _smoothed(stroke: Floats, length: float, step: float) -> Floats:
    if length < FINE_STEP:
        return stroke[[0, -1]]
    fine = resample(stroke, int(length / (step * FINE_STEP / STEP)) + 2)
    fine[0, 2] = stroke[0, 2]  # the pen may have rested before it moved
    fine[:, :2] = gaussian_smoothed(fine[:, :2], SMOOTHING / FINE_STEP)
    return respaced(fine, step)
