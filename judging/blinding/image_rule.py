"""Where one side exists only as images, the other is made to look as if it were captured alike.

The given images are never thinned or repaired. The other side is brought to their size, line
width and resolution, and then both are enlarged and thresholded in the same way. Two sides of
images are both brought to the coarser capture.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.morphology import skeletonize

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import CENTRE, FITTED_SPAN, FRAME, Drawing
from generation.ink.extent import Extent
from generation.ink.framing import around, line_width, rim, stamped
from generation.ink.look import Look
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import PEN_WIDTH, film, rasterize
from generation.ink.smoothing import smoothed

FINE_RESOLUTION = 4 * FRAME  # px a side; both sides are thresholded at this, or finer
WIDEST = FRAME - 10  # px in the frame; leaves room for the pen
SMALLEST_SPAN = 12  # px; a dot or a speck is not enlarged past what this would be
THINNEST = 0.5  # px in the frame
UNBROKEN = 1.25  # px of an image; in a large one, a line this wide stays whole
BLUR_SIGMA = 1.4  # px of blur before the threshold, which hides a data set's steps and square ends
MOST_BLUR = 0.28  # of the line's width; more would break a fine line, or join two
DEPTH_SIGMA = 0.7  # px
CORE = 0.8  # of the pen; a line that is thinned is left at least this wide
BICUBIC_MARGIN = 5  # px of paper around a picture, which resampling its edge may read
SAMPLED = 3  # the detail of one picture in so many sets the size; tracing outlines is slow
WIDTH_TRIES = 4
WIDTH_TOLERANCE = 0.005
GREYS = (48, 208)  # darkness that is neither paper nor ink
TWO_TONE_LIMIT = (
    0.3  # grey pixels for each pixel of outline, below which an image counts as two-tone
)


@dataclass(frozen=True)
class Capture:
    """How a side's images were made. Lengths are px in the 105×105 frame."""

    resolution: int
    span: float
    line: float
    is_two_tone: bool

    @property
    def spine_span(self) -> float:
        """The span of the lines' middles, which a change of pen leaves as it is."""
        return max(self.span - self.line, 1.0)


def framed(side: Sequence[Drawing], span: float = FITTED_SPAN) -> list[Drawing]:
    """Each drawing centred, all at the scale that makes their median `span` px long."""
    boxes = [(d.points[:, :2].min(axis=0), d.points[:, :2].max(axis=0)) for d in side]
    spans = [float((high - low).max()) for low, high in boxes]
    common = span / max(float(np.median(spans)), SMALLEST_SPAN)
    scales = [min(common, WIDEST / max(own, 1e-9)) for own in spans]
    rows = zip(side, scales, boxes, strict=True)
    return [d.moved(scale, CENTRE - scale * (low + high) / 2) for d, scale, (low, high) in rows]


def shown_span(inks: Sequence[Ink]) -> float:
    """The span at which to show these: a character's, or more for a word or fine detail."""
    return Extent.median([Extent.of(ink) for ink in inks]).fitted_span


def as_stills(people: Sequence[Ink], machine: Sequence[Ink]) -> tuple[list[Ink], list[Ink]]:
    """Both sides as pictures. A side of strokes is brought to the other's capture."""
    if all(isinstance(ink, Picture) for ink in (*people, *machine)):
        return _both_matched(people, machine)
    if any(isinstance(ink, Picture) for ink in machine):
        kept, made = _match_sides([_square(ink) for ink in machine], people)
        return list(made), list(kept)
    kept, made = _match_sides([_square(ink) for ink in people], machine, BLUR_SIGMA)
    return list(kept), list(made)


def _match_sides(
    given: list[Picture], other: Sequence[Ink], blur: float = 0.0
) -> tuple[list[Picture], list[Picture]]:
    given = _cropped(given)
    capture = _measured(given)
    if blur:  # it hides the images' steps, but not a line that two tones made a pixel thinner
        capture = replace(capture, is_two_tone=False)
    return _shown(given, _matched(other, capture), capture, blur)


def _both_matched(*sides: Sequence[Ink]) -> tuple[list[Ink], list[Ink]]:
    """In the broader pen, at the coarser resolution: thinning cannot reopen a gap that ink closed.

    Both are captured again, so that neither shows steps or smoothing that the other lacks.
    """
    cropped = [_cropped([_square(ink) for ink in side]) for side in sides]
    captures = [_measured(side) for side in cropped]
    coarser = min(captures, key=lambda capture: capture.resolution * capture.span)
    line = coarser.spine_span * max(capture.line / capture.spine_span for capture in captures)
    capture = Capture(coarser.resolution, coarser.spine_span + line, line, is_two_tone=False)
    one, other = (_matched(a, capture, own) for a, own in zip(cropped, captures, strict=True))
    one, other = _shown(one, other, capture, BLUR_SIGMA)
    return list(one), list(other)


def _shown(
    given: list[Picture], matched: list[Picture], capture: Capture, blur: float
) -> tuple[list[Picture], list[Picture]]:
    widest = max(_span(picture) for picture in (*given, *matched))
    span = shown_span([*given[::SAMPLED], *matched[::SAMPLED]])
    zoom = max(1.0, min((span + capture.line) / capture.span, WIDEST / widest))
    blur = min(blur, MOST_BLUR * capture.line * capture.resolution / FRAME)

    def shown(picture: Picture) -> Picture:
        return _enlarged(
            Picture(ndimage.gaussian_filter(picture.pixels, blur)), zoom, capture.resolution
        )

    return list(map(shown, given)), list(map(shown, matched))


def as_movies(people: Ink, machine: Ink) -> tuple[list[Ink], list[Ink]]:
    """Both sides as movies of pixels, with the frames of the one that already is."""
    given = machine if isinstance(machine, Picture) else people
    assert isinstance(given, Picture)
    return [_filmed(people, given)], [_filmed(machine, given)]


def _filmed(ink: Ink, like: Picture) -> Picture:
    if isinstance(ink, Drawing):
        assert like.arrival is not None
        resolution = max(like.pixels.shape)
        line = line_width(like.mask) * FRAME / resolution
        [drawing] = framed([ink], _span(like) - line)
        ink = film(smoothed(drawing, Look.shared_by([drawing]).fineness or 1.0), resolution, line)
        assert ink.arrival is not None
        tick = np.median(np.diff(np.unique(like.arrival), prepend=0)) or 1
        ink = replace(ink, arrival=(np.round(ink.arrival / tick) * tick).astype(np.float32))
    shift = np.round(np.array(ink.pixels.shape) / 2 - _centre(ink)).astype(int)
    layers = (ink.mask * np.uint8(FULL_INK), ink.arrival, ink.stroke)
    return Picture(*(np.roll(np.asarray(layer), shift, (0, 1)) for layer in layers))


def _cropped(pictures: list[Picture]) -> list[Picture]:
    """Large pictures without spare paper, so that a short word is matched as finely as a line."""
    if max(len(picture.pixels) for picture in pictures) <= FINE_RESOLUTION:
        return pictures
    side = round(max(_span(p) * len(p.pixels) for p in pictures) / WIDEST) + 2
    if len({len(picture.pixels) for picture in pictures}) > 1 or side < FRAME:
        return pictures
    corners = [np.round(_centre(picture) + side / 2).astype(int) for picture in pictures]
    return [
        Picture(np.pad(picture.pixels, side)[top : top + side, left : left + side])
        for picture, (top, left) in zip(pictures, corners, strict=True)
    ]


def _measured(pictures: list[Picture]) -> Capture:
    greys = sum(((p.pixels > GREYS[0]) & (p.pixels < GREYS[1])).sum() for p in pictures)
    return Capture(
        resolution=int(np.median([len(picture.pixels) for picture in pictures])),
        span=max(float(np.median([_span(picture) for picture in pictures])), SMALLEST_SPAN),
        line=_shown_line_width([_enlarged(picture) for picture in pictures]),
        is_two_tone=greys <= TWO_TONE_LIMIT * sum(_perimeter(picture) for picture in pictures),
    )


def _matched(side: Sequence[Ink], wanted: Capture, own: Capture | None = None) -> list[Picture]:
    """The side rendered to match `wanted`, with the pen's width corrected by iteration."""
    pen, tries, captured = wanted.line, [], _capturing(side, wanted, own)
    thinnest = min(THINNEST, UNBROKEN * FRAME / wanted.resolution)
    enlarged = cache(_enlarged)  # a small correction leaves most pictures as they were
    for _ in range(WIDTH_TRIES):
        made = [Picture.from_mask(p.mask) if wanted.is_two_tone else p for p in captured(pen)]
        shortfall = wanted.line - _shown_line_width([enlarged(picture) for picture in made])
        tries.append((abs(shortfall), made))
        if abs(shortfall) < WIDTH_TOLERANCE * wanted.line:
            break
        # Whole pixels make the width jump, so each correction is smaller than the last.
        pen = max(pen + shortfall / len(tries), thinnest)
    return min(tries, key=lambda tried: tried[0])[1]


def _capturing(
    side: Sequence[Ink], capture: Capture, own: Capture | None
) -> Callable[[float], list[Picture]]:
    """A function that gives the side at the capture's size and resolution, in a pen so wide."""
    drawings = [ink for ink in side if isinstance(ink, Drawing)]
    if len(drawings) == len(side):
        return partial(_drawn, drawings, capture)
    pictures = [_square(ink) for ink in side]
    zoom = capture.spine_span / (own or _measured(pictures)).spine_span
    large = (_enlarged(p, min(zoom, WIDEST / _span(p)), capture.resolution) for p in pictures)
    lines = [Outline(picture.mask, _shown_line_width([picture])) for picture in large]
    return lambda pen: [line.in_pen(pen, capture.resolution) for line in lines]


def _drawn(side: list[Drawing], capture: Capture, pen: float) -> list[Picture]:
    """Unsmoothed: the images keep their corners and tremor, so the strokes must too."""
    fitted = framed(side, max(capture.span - pen, 1.0))
    return [rasterize(drawing, capture.resolution, pen) for drawing in fitted]


@dataclass(frozen=True, eq=False)
class Outline:
    """An enlarged picture's ink, whose lines are `line` px of the frame wide."""

    mask: Mask
    line: float
    made: dict[tuple[float, float, int], Picture] = field(default_factory=dict)

    @cached_property
    def spine(self) -> Mask:
        spine = np.zeros_like(self.mask)
        if self.mask.any():
            box = around(self.mask, 0)
            spine[box] = skeletonize(self.mask[box])
        return spine

    def in_pen(self, pen: float, resolution: int) -> Picture:
        """With its edge moved out or in. An uneven line keeps its middle, and so does not break."""
        pixels = len(self.mask) / FRAME
        growth = (pen - self.line) / 2 * pixels
        core = CORE * pen / 2 * pixels if growth < 0 else 0.0
        if resolution <= FINE_RESOLUTION:  # a disc changes only when it takes in more pixels
            growth, core = np.sign(growth) * _disc_radius(growth), _disc_radius(core)
        if (key := (growth, core, resolution)) not in self.made:
            image = Image.fromarray(Picture.from_mask(self._grown(*key)).pixels)
            small = image.resize((resolution, resolution), Image.Resampling.BOX)
            self.made[key] = Picture(np.asarray(small))
        return self.made[key]

    def _grown(self, growth: float, core: float, resolution: int) -> Mask:
        mask = self.mask
        if resolution > FINE_RESOLUTION:  # its lines are too thin to grow by whole pixels
            is_ink = _depth(mask) > -growth
        elif growth == 0:
            is_ink = mask
        elif growth > 0:
            is_ink = mask | stamped(rim(mask), _disc(growth))
        else:
            is_ink = mask & ~stamped(rim(~mask), _disc(-growth))
        return is_ink | mask & stamped(self.spine, _disc(core)) if growth < 0 else is_ink


def _disc_radius(radius: float) -> float:
    """The distance to the farthest pixel of such a disc."""
    distances = _distances(abs(radius))
    return float(distances[distances <= abs(radius)].max())


def _disc(radius: float) -> Mask:
    return _distances(radius) <= radius


def _distances(radius: float) -> Floats:
    steps = np.arange(-int(radius), int(radius) + 1)
    return np.hypot(steps, steps[:, None])


def _depth(mask: Mask) -> Floats:
    """Pixels from the ink's edge, negative outside it, and smoothed into fractions."""
    inside, outside = (ndimage.distance_transform_edt(part) for part in (mask, ~mask))
    return ndimage.gaussian_filter(np.where(mask, inside - 0.5, 0.5 - outside), DEPTH_SIGMA)


def _enlarged(picture: Picture, zoom: float = 1.0, least_resolution: int = 0) -> Picture:
    """Centred on its ink, magnified, and thresholded. Only the ink's box is resampled."""
    side, box = len(picture.pixels), _box(picture)
    fine = max(FINE_RESOLUTION, least_resolution or side)
    scale, corner = fine * zoom / side, box.mean(axis=0) - side / zoom / 2
    if side > FINE_RESOLUTION:  # not enlarged, so a shift of half a pixel would fatten its lines
        corner = np.round(corner)
    reach = (np.add(box, [[-1], [1]]) - corner) * scale
    start, end = np.clip([np.floor(reach[0]), np.ceil(reach[1])], 0, fine).astype(int)
    margin = int(BICUBIC_MARGIN / min(scale, 1.0))
    (top, left), (bottom, right) = np.array([start, end]) / scale + corner + margin
    image = Image.fromarray(np.pad(picture.pixels, margin))
    part = image.resize(
        tuple(end - start)[::-1], Image.Resampling.BICUBIC, (left, top, right, bottom)
    )
    pixels, is_ink = np.zeros((fine, fine), np.uint8), Picture(np.asarray(part)).mask
    pixels[start[0] : end[0], start[1] : end[1]] = Picture.from_mask(is_ink).pixels
    return Picture(pixels)


def _shown_line_width(shown: Sequence[Picture]) -> float:
    """Twice the lines' area over their outline."""
    outline = sum(_perimeter(picture) / len(picture.pixels) for picture in shown)
    area = sum(np.count_nonzero(picture.pixels) / picture.pixels.size for picture in shown)
    return 2 * area / outline * FRAME if outline else PEN_WIDTH


def _perimeter(picture: Picture) -> float:
    """The length of the ink's edge in its own pixels, by the Cauchy–Crofton formula."""
    mask = picture.mask
    crossings = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(
        mask[:, 1:] != mask[:, :-1]
    )
    return float(crossings) * np.pi / 4


def _square(ink: Ink) -> Picture:
    pixels = (rasterize(ink) if isinstance(ink, Drawing) else ink).pixels
    return Picture(np.pad(pixels, [(0, max(pixels.shape) - side) for side in pixels.shape]))


def _box(picture: Picture) -> np.ndarray:
    """The ink's (top, left) and (bottom, right) edges; a blank picture's are its own."""
    mask = picture.mask
    if not mask.any():
        return np.array([(0, 0), mask.shape])
    rows, columns = around(mask, 0)
    return np.array([(rows.start, columns.start), (rows.stop, columns.stop)])


def _centre(picture: Picture) -> np.ndarray:
    return _box(picture).mean(axis=0)


def _span(picture: Picture) -> float:
    return float(np.ptp(_box(picture), axis=0).max()) * FRAME / max(picture.pixels.shape)
