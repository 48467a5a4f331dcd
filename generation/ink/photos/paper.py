"""What the paper would look like with nothing on it, and how far each pixel departs from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from generation.ink.arrays import Ints, Mask, Singles
from generation.ink.photos.filters import closed, enlarged, grown, resampled, shrunk, smoothed

COARSE = 200  # px a side at which the paper is modelled
WIDEST_PEN = 1 / 14  # of the image's side; anything broader is a shadow or the table
BOLDEST_PEN = 1 / 2  # the same, in a close-up
INKED = 0.9  # of the paper's light
PATCHES = 8  # along the image's side, in each of which the grain is measured
SAMPLES = 20  # along a patch's side
DIMMEST = 64  # shadows dim ink and paper alike, but below this level there is mostly noise
DARK_BOARD = 110  # the least level against which light ink is measured
STEP = 0.15  # a change in log brightness, within three coarse pixels, that is an edge
ROUGH = 0.35  # of a patch; rules cover less
SHADOW = 0.9  # in log brightness; the same paper is no darker than this in a shadow
TINT = 0.3  # nor does a shadow change one channel by this much more than another


@dataclass(frozen=True)
class Guess:
    """A way to look at an image. In a close-up the ink may be bold, and may reach the edges."""

    light_ink: bool = False
    close_up: bool = False


@dataclass(frozen=True)
class Paper:
    missing: Singles  # the levels by which each pixel falls short of it, by channel, row and column
    lacks: Singles  # the same, as a share of its light
    contrast: Singles  # the same in the worst channel, less what is usual there
    grain: Singles  # the spread of `contrast` where there is no ink
    colours: Singles  # the bare paper's log levels at a coarse scale, by channel, row and column
    steps: Mask  # at that scale, where one surface or shadow ends and another begins

    @classmethod
    def of(cls, image: Image.Image, guess: Guess, is_noisy: bool) -> Self:
        """The paper is what remains when everything narrower than a pen is closed over."""
        bands = (ImageOps.invert(image) if guess.light_ink else image).split()
        factor = max(1, round(max(image.size) / COARSE))
        coarse = np.stack([np.asarray(band.reduce(factor)) for band in bands])
        bare = np.stack([_bare(plane, guess) for plane in _darkened(coarse, guess)])
        missing, lacks = _lacks(bands, bare, guess)
        contrast = smoothed(lacks.max(axis=0)) if is_noisy else lacks.max(axis=0)
        usual, grain = _grain(contrast, guess.close_up)
        colours = np.log((255 - bare if guess.light_ink else bare) + np.float32(DIMMEST / 2))
        steps = np.any([grown(plane) - shrunk(plane) > STEP for plane in colours], axis=0)
        return cls(missing, lacks, np.maximum(contrast - usual, 0), grain, colours, steps)

    def like(self, where: Mask) -> Mask:
        """Wherever the paper is that which lies under `where`, in light or in shadow."""
        under = self.colours[:, *self._under(where)]
        change = self.colours - np.median(under, axis=1)[:, None, None]
        same = (np.ptp(change, axis=0) < TINT) & (np.abs(change.mean(axis=0)) < SHADOW)
        return resampled(same, where.shape)

    def rough(self, level: float) -> Mask:
        """A grained or patterned table: it reaches the image's edge, and much of it has `level`."""
        image = Image.fromarray(self.contrast > level).convert("L")
        busy = np.asarray(image.reduce(max(8, max(image.size) // 32))) > ROUGH * 255
        labels = ndimage.label(np.pad(busy, 1, constant_values=True))[0]
        return resampled(grown(labels[1:-1, 1:-1] == labels[0, 0]), self.contrast.shape)

    def surfaces(self, where: Mask) -> Mask:
        """Wherever can be reached from `where` without coming near a step."""
        labels = ndimage.label(~grown(self.steps))[0]
        return resampled(np.isin(labels, labels[self._under(where)]) & (labels > 0), where.shape)

    def _under(self, where: Mask) -> tuple[Ints, Ints]:
        rows, columns = np.divmod(np.flatnonzero(where), where.shape[1])
        height, width = self.steps.shape
        return rows * height // len(where), columns * width // where.shape[1]


def is_clean(image: Image.Image) -> bool:
    """Whether a program made the image: much of it is then exactly one level or another."""
    counts = np.sort(image.convert("L").histogram())
    return bool(counts[-3:].sum() > 0.7 * counts.sum())


def _bare(plane: NDArray[np.uint8], guess: Guess) -> NDArray[np.uint8]:
    """Beyond its edges a scene goes on as it was, and a close-up has more paper."""
    reach = max(1, round(max(plane.shape) * (BOLDEST_PEN if guess.close_up else WIDEST_PEN) / 2))
    return closed(plane, reach, plane.max() if guess.close_up else None)


def _darkened(planes: NDArray[np.uint8], guess: Guess) -> NDArray[np.uint8]:
    """With ink dark in every channel. Blue ink is bluer than brown paper, but is not its paper."""
    grey = planes.mean(axis=0).astype(np.uint8)
    left = grey / np.maximum(_bare(grey, guess), 1)
    return np.where(left < INKED, planes * left, planes).astype(np.uint8)


def _lacks(
    bands: Sequence[Image.Image], bare: NDArray[np.uint8], guess: Guess
) -> tuple[Singles, Singles]:
    """The coarse paper has the less noise, but only the fine one is right beside an edge."""
    seen = np.stack([np.asarray(band) for band in bands])
    size, smoothly = bands[0].size, Image.Resampling.BILINEAR
    coarse = [np.asarray(Image.fromarray(grown(plane)).resize(size, smoothly)) for plane in bare]
    levels = np.minimum(coarse, [_bare(plane, guess) for plane in seen])
    if guess.light_ink:  # chalk adds to a board's light, where ink takes from a page's
        light = 255 - (np.maximum(levels, DARK_BOARD) - DARK_BOARD)
    else:  # the weak channel of a coloured paper is mostly noise too
        light = np.maximum(levels, np.maximum(levels.max(axis=0) // 4 * 3, DIMMEST))
    missing = np.subtract(levels, seen, dtype=np.float32)
    return missing, missing / light


def _grain(contrast: Singles, close_up: bool) -> tuple[Singles, Singles]:
    """The usual contrast and its spread, from the paler part of each patch, which has no ink."""
    size = max(contrast.shape) if close_up else max(12, max(contrast.shape) // PATCHES)
    down, across = (max(1, round(side / size)) for side in contrast.shape)
    patches = resampled(contrast, (down * SAMPLES, across * SAMPLES))
    patches = patches.reshape(down, SAMPLES, across, SAMPLES)
    low, usual = np.quantile(patches, (0.03, 0.15) if close_up else (0.1, 0.5), axis=(1, 3))
    usual, spread = (ndimage.median_filter(each, 3) for each in (usual, usual - low))
    return enlarged(usual, contrast.shape), enlarged(spread, contrast.shape)
