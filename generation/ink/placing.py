"""Brings a whole source into the frame at one scale, so that its canvas makes no difference.

A drawing that is fitted alone loses its size, and a side of equal sizes gives its source away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from generation.ink.arrays import Floats
from generation.ink.drawing import CENTRE, FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.extent import FULL_SPAN, Extent
from generation.ink.framing import LARGEST_KEPT, resized
from generation.ink.picture import Ink, Picture

LEAST_SPAN = 36.0  # px; the median drawing is not made smaller than this for an outlier's sake
PALE = 48  # darkness; anything fainter is paper
LARGEST_FINE = 9 * FRAME  # px a side, for images of writing or of fine detail
# The 90th percentile of span over the 10th: 1.6 for Omniglot's one pad, 3.5 for Quick, Draw!.
UNEVEN = 2.0
SAMPLED = 40  # drawings, whose detail decides how large a source is shown


@dataclass(frozen=True)
class Layout:
    """Where each of a source's drawings goes."""

    scale: float  # px of the frame for each unit of the source
    scales: Floats  # the same, but for an outlier that would not fit the frame
    centres: Floats  # x and y in the frame

    @classmethod
    def of(cls, boxes: Floats, span: float) -> Self:
        """From each drawing's (left, top) and (right, bottom); the median gets up to `span` px."""
        sizes, middles = boxes[:, 1] - boxes[:, 0], boxes.mean(axis=1)
        spans = sizes.max(axis=1)
        lines = spans[spans > 0] if spans.any() else np.array([span])
        median = float(np.median(lines))
        scale = float(np.clip(FULL_SPAN / lines.max(), LEAST_SPAN / median, span / median))
        scales = FULL_SPAN / np.maximum(spans, FULL_SPAN / scale)
        room = np.maximum(FULL_SPAN - sizes * scales[:, None], 0) / 2
        offsets = (middles - np.median(middles, axis=0)) * scale
        return cls(scale, scales, CENTRE + np.clip(offsets, -room, room))

    @classmethod
    def one_size(cls, boxes: Floats, span: float) -> Self:
        """Each drawing centred, and `span` px long."""
        spans = np.ptp(boxes, axis=1).max(axis=1)
        scales = span / np.where(spans > 0, spans, span)
        return cls(float(np.median(scales)), scales, np.full((len(boxes), 2), CENTRE))


def placed(source: Sequence[Ink]) -> list[Ink]:
    """All of one source's drawings in the frame, in order, with their sizes kept in proportion.

    Give it ink as it was drawn (`as_drawn=True` to the readers), on any canvas and at any offset.
    Images keep their own pen and resolution, and become squares. Strokes and images share no unit,
    so each kind has its own scale. Nor do strokes from screens of many sizes, so they all get one
    size. Raises InputError for a blank image.
    """
    drawings = iter(_drawings([ink for ink in source if isinstance(ink, Drawing)]))
    pictures = iter(_pictures([ink for ink in source if isinstance(ink, Picture)]))
    return [next(drawings) if isinstance(ink, Drawing) else next(pictures) for ink in source]


def _drawings(drawings: Sequence[Drawing]) -> list[Drawing]:
    if not drawings:
        return []
    boxes = np.array([(xy.min(0), xy.max(0)) for xy in (d.points[:, :2] for d in drawings)])
    span = _span([drawing.fitted() for drawing in drawings[_sample(len(drawings))]])
    layout = Layout.of(boxes, span) if _share_a_canvas(boxes) else Layout.one_size(boxes, span)
    rows = zip(drawings, layout.scales, layout.centres, boxes.mean(axis=1), strict=True)
    return [_moved(d, scale, centre - scale * middle) for d, scale, centre, middle in rows]


def _share_a_canvas(boxes: Floats) -> bool:
    """On screens of many sizes, drawings differ in size and lie more than their length apart."""
    small, median, large = np.percentile(np.ptp(boxes, axis=1).max(axis=1), [10, 50, 90])
    scatter = np.ptp(np.percentile(boxes.mean(axis=1), [10, 90], axis=0), axis=0).max()
    return bool(large <= UNEVEN * small or scatter <= median)


def _moved(drawing: Drawing, scale: float, shift: Floats) -> Drawing:
    """Times that were made up from the strokes' lengths would betray the canvas's units."""
    moved = drawing.moved(scale, shift)
    is_untimed = np.allclose(Drawing.from_paths(drawing.paths).points, drawing.points)
    return Drawing.from_paths(moved.paths) if is_untimed else moved


def _pictures(pictures: Sequence[Picture]) -> list[Picture]:
    if not pictures:
        return []
    if not all(picture.mask.any() for picture in pictures):
        raise InputError("An image is blank or one solid colour: there is no drawing in it.")
    slices = [_box(picture) for picture in pictures]
    crops = [Picture(picture.pixels[box]) for picture, box in zip(pictures, slices, strict=True)]
    boxes = np.array([[(x.start, y.start), (x.stop, y.stop)] for y, x in slices], float)
    span = _span(crops[_sample(len(crops))])
    layout, largest = Layout.of(boxes, span), LARGEST_FINE if span >= FULL_SPAN else LARGEST_KEPT
    side = min(round(FRAME / layout.scale), largest)
    # Resampling would blur the line, so an image is only reduced where it has to be.
    zooms = layout.scales * min(1 / layout.scale, largest / FRAME)
    rows = zip(crops, zooms, (layout.centres + 0.5) * side / FRAME, strict=True)
    return [_pasted(crop, zoom, centre, side) for crop, zoom, centre in rows]


def _box(picture: Picture) -> tuple[slice, slice]:
    """The rows and columns of the ink, with its line's pale edge."""
    [(rows, columns)] = ndimage.find_objects((picture.pixels > PALE).astype(np.uint8))
    return rows, columns


def _pasted(crop: Picture, zoom: float, centre: Floats, side: int) -> Picture:
    height, width = (int(np.clip(round(length * zoom), 1, side)) for length in crop.pixels.shape)
    size = np.array([width, height])
    left, top = np.clip(np.round(centre - size / 2), 0, side - size).astype(int)
    pixels = np.zeros((side, side), np.uint8)
    pixels[top : top + height, left : left + width] = resized(crop, height, width).pixels
    return Picture(pixels)


def _sample(count: int) -> slice:
    return slice(None, None, 1 + count // SAMPLED)


def _span(inks: Sequence[Ink]) -> float:
    """A character's usual span, or more for words and fine detail."""
    return Extent.median([Extent.of(ink) for ink in inks]).fitted_span
