"""Brings any ink to what the models see: Omniglot's frame and pen, or finer if it needs that."""

from typing import overload

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.measure import euler_number
from skimage.morphology import skeletonize

from generation.ink.arrays import Mask
from generation.ink.drawing import FITTED_SPAN, FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.extent import DOT_SPAN, FULL_SPAN, SMALL_CHARACTER, Extent
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import PEN_WIDTH, rasterize

DETAIL = 3  # a picture is thinned at this many times the frame's resolution
PEN_TOLERANCE = 0.2  # a line this close to the pen's width is kept as it is
HAIRLINE = 2.0  # px; a thinner line is pale wherever it falls between two pixels
DOT = 2.0  # line widths; a mark no longer than this is a dot, and is not enlarged
MOST_INK = 0.5  # of the frame; Omniglot's heaviest drawing covers less than a quarter
BLOTTED = 48.0  # px; Omniglot's pen, 5 px wide, fills the gaps of a smaller character
LEAST_ZOOM, MOST_ZOOM = 2.0, 6.0
LARGEST_KEPT = 6 * FRAME  # px a side, of a picture that has been centred


def as_character(ink: Ink) -> Picture:
    """Pure black on white. A drawing or a 105×105 picture keeps its frame; any other is fitted.

    Raises InputError if there is no ink, or too much to be a drawing.
    """
    return Picture.from_mask(_checked(ink, _coarse(ink)))


def as_image(ink: Ink) -> Picture:
    """What a model that may not have the strokes is given: `as_character`, unless that blots it."""
    zoom = zoom_for(ink)
    return as_character(ink) if zoom == 1 else Picture.from_mask(magnified(ink, zoom))


def zoom_for(ink: Ink) -> float:
    """How much to enlarge the frame, so that Omniglot's pen keeps the ink's detail; often 1."""
    if _is_in_frame(ink) or (extent := Extent.of(ink)).is_plain:
        return 1.0
    is_drawing = isinstance(ink, Drawing)
    size = extent.character * (1 if is_drawing else FITTED_SPAN / extent.span)
    zoom = float(np.clip(FITTED_SPAN / size, LEAST_ZOOM, MOST_ZOOM))
    keeps_loops = size >= BLOTTED and _holes(_coarse(ink)) >= _holes(_magnified(ink, zoom))
    return 1.0 if keeps_loops else zoom


def magnified(ink: Ink, zoom: float) -> Mask:
    """The ink in Omniglot's pen, on a frame `zoom` times as large. A picture is fitted to it."""
    return _checked(ink, _magnified(ink, zoom))


@overload
def centred(ink: Drawing) -> Drawing: ...
@overload
def centred(ink: Picture) -> Picture: ...
def centred(ink: Ink) -> Ink:
    """In the middle of a square frame, at a size that shows its detail and leaves room to vary.

    A picture keeps its own pen and resolution, and one of 105×105 keeps its frame too.
    """
    if _is_in_frame(ink) or (isinstance(ink, Picture) and not ink.mask.any()):
        return ink
    extent = Extent.of(ink)
    if isinstance(ink, Picture):
        return _cropped(ink, extent.fitted_span)
    if extent.is_word:
        return ink.fitted(FULL_SPAN)
    is_small = not extent.is_plain and extent.character < SMALL_CHARACTER
    span = extent.span * (SMALL_CHARACTER / extent.character if is_small else 1)
    return ink.fitted(min(span, extent.fitted_span))


def framed(ink: Ink) -> Ink:
    """A character's strokes where they were drawn. A word or a picture is centred."""
    return ink if isinstance(ink, Drawing) and not Extent.of(ink).is_word else centred(ink)


def line_width(mask: Mask) -> float:
    """The typical width of the lines in a mask that has ink, in its own pixels."""
    padded = np.pad(mask, 1)
    depth, _ = KDTree(np.argwhere(rim(~padded))).query(np.argwhere(skeletonize(padded)))
    return float(2 * depth.mean() - 0.5)  # depth runs to the centre of a pixel outside the line


def around(mask: Mask, margin: int) -> tuple[slice, slice]:
    """The box round a mask that is true somewhere."""
    rows, columns = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
    return np.s_[
        max(0, rows[0] - margin) : rows[-1] + margin + 1,
        max(0, columns[0] - margin) : columns[-1] + margin + 1,
    ]


def rim(mask: Mask) -> Mask:
    """The mask's pixels that share an edge with one outside it."""
    around = np.pad(mask, 1, "edge")
    return mask & ~(around[2:, 1:-1] & around[:-2, 1:-1] & around[1:-1, 2:] & around[1:-1, :-2])


def stamped(mask: Mask, footprint: Mask) -> Mask:
    """A dilation that visits only the mask's own pixels, which for a line is much quicker."""
    reach = len(footprint) // 2
    canvas = np.pad(np.zeros_like(mask), reach)
    spots, offsets = np.flatnonzero(mask), np.argwhere(footprint) @ (canvas.shape[1], 1)
    spots += spots // mask.shape[1] * 2 * reach  # the canvas's rows are longer
    canvas.ravel()[spots[:, None] + offsets] = True
    return canvas[reach : reach + mask.shape[0], reach : reach + mask.shape[1]]


def resized(picture: Picture, height: int, width: int | None = None) -> Picture:
    """The same still, with its greys, at another resolution."""
    image = Image.fromarray(picture.pixels)
    return Picture(np.asarray(image.resize((width or height, height), Image.Resampling.BILINEAR)))


def _is_in_frame(ink: Ink) -> bool:
    return isinstance(ink, Picture) and ink.pixels.shape == (FRAME, FRAME)


def _coarse(ink: Ink) -> Mask:
    picture = rasterize(ink) if isinstance(ink, Drawing) else ink
    return picture.mask if _is_in_frame(picture) or not picture.mask.any() else _fitted(picture)


def _magnified(ink: Ink, zoom: float) -> Mask:
    side = round(FRAME * zoom)
    if isinstance(ink, Drawing):
        return rasterize(ink, side, PEN_WIDTH / zoom).mask
    return _fitted(ink, side, Extent.of(ink).fitted_span * zoom)


def _checked(ink: Ink, mask: Mask) -> Mask:
    if not mask.any():
        if isinstance(ink, Drawing):
            raise InputError("The drawing lies outside the frame.")
        raise InputError("The image is blank or one solid colour: there is no drawing in it.")
    if mask.mean() > MOST_INK:
        raise InputError("There is more ink than paper: this is too dense to be one character.")
    return mask


def _holes(mask: Mask) -> int:
    return int(ndimage.label(mask, np.ones((3, 3)))[1] - euler_number(mask))


def _cropped(picture: Picture, span: float) -> Picture:
    """The ink on a square, of which it takes `span` px in every 105. A dot stays a dot."""
    crop, width = _ink_alone(picture)
    length = max(crop.pixels.shape)
    side = length * FRAME / (span if length > DOT * width else DOT_SPAN)
    kept = int(np.clip(side, 2 * FRAME, LARGEST_KEPT))
    return _centred(crop, kept / side, kept)


def _ink_alone(picture: Picture) -> tuple[Picture, float]:
    """The picture within its ink's bounding box, and the width of its lines."""
    if (width := line_width(picture.mask)) < HAIRLINE and max(picture.pixels.shape) > FRAME:
        picture = Picture.from_mask(picture.pixels > FULL_INK // 4)
    [box] = ndimage.find_objects(picture.mask.astype(np.uint8))
    return Picture(picture.pixels[box]), width


def _fitted(picture: Picture, side: int = FRAME, fitted_span: float = FITTED_SPAN) -> Mask:
    crop, width = _ink_alone(picture)
    span = max(crop.pixels.shape)
    scale = fitted_span / span if span > DOT * width else PEN_WIDTH / width
    if abs(width * scale / PEN_WIDTH - 1) < PEN_TOLERANCE:
        return _centred(crop, scale, side).mask
    detail = DETAIL if side == FRAME else 1
    # Fatten a hairline first, so that it survives being reduced.
    fat = ndimage.grey_dilation(np.pad(crop.pixels, 4), max(1, round(2 / (scale * detail))))
    spine = skeletonize(_centred(Picture(fat), scale * detail, side * detail).mask)
    line = ndimage.distance_transform_edt(~spine) <= PEN_WIDTH * detail / 2
    return line[detail // 2 :: detail, detail // 2 :: detail]


def _centred(picture: Picture, scale: float, side: int) -> Picture:
    height, width = (max(1, round(length * scale)) for length in picture.pixels.shape)
    canvas = Image.new("L", (side, side))
    corner = (side - width) // 2, (side - height) // 2
    canvas.paste(Image.fromarray(resized(picture, height, width).pixels), corner)
    return Picture(np.asarray(canvas))
