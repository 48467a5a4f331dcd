"""The ink and pixel model, P(image | token), with its gradient, as one fused kernel.

Kernels work on a `sheet`: the frame's rows laid end to end, with a blank margin about them, so that
every convolution is one loop that the compiler vectorises.
"""

import math
from typing import Any

import numpy as np

from generation.bpl.generative.program import Token
from generation.ink.arrays import Floats, Ints, Mask, Singles
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.geometry import joined
from generation.ink.picture import Ink, Picture

# The 2015 model's constants.
INK_PER_POINT = 2.0
PEN_CENTRE, PEN_SIDE, PEN_CORNER = np.float32(3.0), np.float32(0.5), np.float32(0.25)
BLUR_RADIUS = 5  # px

MARGIN = BLUR_RADIUS + 1  # rows
STRIDE = 112  # the frame, and at least BLUR_RADIUS blank columns
SHEET_SIZE = (FRAME + 2 * MARGIN) * STRIDE
NEGLIGIBLE = 1e-7  # a weight that float32 would lose
NARROW_RADIUS = 2
MOSTLY_PAPER = 0.7  # of the frame; the noisiest image that the model makes is half ink
RUN = STRIDE // 2  # this many pixels' probabilities can be multiplied without underflow


def probabilities(token: Token) -> Floats:
    """Each pixel's probability of being inked, by row and column."""
    _, cover, _, _ = _render(*_flatten(token), _taps(token.blur))
    return token.flip + (1 - 2 * token.flip) * np.minimum(_frame(cover), 1.0).astype(np.float64)


def sample(token: Token, rng: np.random.Generator) -> Mask:
    """An image of the token."""
    return rng.random((FRAME, FRAME)) < probabilities(token)


def log_prob(ink: Ink | Mask, token: Token) -> float:
    """log P(image | token). Ink that is not a 105×105 image is framed as the parser frames it."""
    return likelihood(*_flatten(token), signs(mask_of(ink)), token.blur, token.flip)[0]


def mask_of(ink: Ink | Mask) -> Mask:
    """True where the frame is inked. An array must be of 0 and 1, and either may be the ink."""
    if isinstance(ink, Picture) and ink.pixels.shape == (FRAME, FRAME):
        return ink.mask
    if isinstance(ink, Ink):
        return as_character(ink).mask
    if not is_binary(ink):
        raise InputError(
            f"An image should be a Picture, or {FRAME}×{FRAME} values of 0 and 1. "
            "`inkling.read` makes a Picture of any other."
        )
    mask = np.asarray(ink).astype(bool)
    return ~mask if MOSTLY_PAPER < mask.mean() < 1 else mask


def is_binary(image: Any) -> bool:
    """Whether this is the frame's pixels, each 0 or 1."""
    if not hasattr(image, "shape") or tuple(image.shape) != (FRAME, FRAME):
        return False
    return image.dtype == bool or bool(((image == 0) | (image == 1)).all())


def signs(mask: Mask) -> Singles:
    """An image as the kernels take it: 1 for ink, −1 for paper and 0 in the margin."""
    if not is_binary(mask):
        raise InputError(f"A mask should be {FRAME}×{FRAME} values of true and false.")
    sheet = np.zeros(SHEET_SIZE, dtype=np.float32)
    _frame(sheet)[:] = np.where(mask, 1.0, -1.0)
    return sheet


def _frame(sheet: Singles) -> Singles:
    return sheet.reshape(-1, STRIDE)[MARGIN:-MARGIN, :FRAME]


def _flatten(token: Token) -> tuple[Floats, Ints]:
    return joined([curve for stroke in token.substrokes for curve in stroke])


@kernel
def likelihood(
    points: Floats, bounds: Ints, image: Singles, blur: float, flip: float
) -> tuple[float, Floats]:
    """log P(image | ink), and its gradient with respect to the (n, 2) points.

    Sub-stroke i is points[bounds[i]:bounds[i + 1]], and `image` comes from `signs`.
    """
    taps = _taps(blur)
    broad, cover, top, bottom = _render(points, bounds, taps)
    total = _compare(cover, image, flip)
    spare = _blank()
    _blur(cover, spare, taps, top, bottom)
    for i in range(np.uint64(top * STRIDE), np.uint64(bottom * STRIDE)):
        cover[i] = cover[i] if broad[i] < 1 else np.float32(0.0)
    _broaden(cover, spare, top, bottom)
    _broaden(spare, cover, top, bottom)
    gradient = np.zeros((len(points), 2))
    for i in range(len(bounds) - 1):
        _gather(points, bounds[i], bounds[i + 1], cover, gradient)
    return total, gradient


@kernel
def _blank() -> Singles:
    return np.zeros(SHEET_SIZE, dtype=np.float32)


@kernel
def _taps(blur: float) -> Singles:
    """Half of a normalised Gaussian, from its centre outward."""
    taps, total = np.zeros(BLUR_RADIUS + 1, dtype=np.float32), -1.0
    for i in range(BLUR_RADIUS + 1):
        weight = math.exp(-0.5 * (i / blur) ** 2)
        taps[i] = weight if weight > NEGLIGIBLE else 0.0
        total += 2 * taps[i]
    for i in range(BLUR_RADIUS + 1):
        taps[i] /= total
    return taps


@kernel
def _render(points: Floats, bounds: Ints, taps: Singles) -> tuple[Singles, Singles, int, int]:
    """The ink before its cap, the blurred ink, and the sheet's rows that hold any."""
    broad, cover, spare = _blank(), _blank(), _blank()
    for i in range(len(bounds) - 1):
        _scatter(points, bounds[i], bounds[i + 1], broad)
    low, high = float(FRAME), 0.0
    for i in range(len(points)):
        if _inside(points, i):
            low, high = min(low, points[i, 1]), max(high, points[i, 1])
    reach = 2 + 2 * (BLUR_RADIUS if taps[NARROW_RADIUS + 1] > 0 else NARROW_RADIUS)
    top = MARGIN + max(int(low) - reach, 0)
    bottom = max(top, MARGIN + min(int(high) + 2 + reach, FRAME))
    _broaden(broad, spare, top, bottom)
    _broaden(spare, broad, top, bottom)
    for i in range(np.uint64(top * STRIDE), np.uint64(bottom * STRIDE)):
        cover[i] = min(broad[i], np.float32(1.0))
    _blur(cover, spare, taps, top, bottom)
    return broad, cover, top, bottom


@kernel
def _inside(points: Floats, i: int) -> bool:
    return 0 <= points[i, 0] <= FRAME - 1 and 0 <= points[i, 1] <= FRAME - 1


@kernel
def _loads(points: Floats, first: int, last: int) -> tuple[Ints, Floats, float]:
    """A sub-stroke's points in the frame, the ink that each carries, and the ink's total."""
    kept, count = np.empty(last - first, dtype=np.int64), 0
    for i in range(first, last):
        if _inside(points, i):
            kept[count] = i
            count += 1
    loads, total = np.empty(count), 0.0
    for n in range(count):
        a, b = kept[max(n - 1, 0)], kept[min(max(n, 1), count - 1)]
        step = math.sqrt((points[b, 0] - points[a, 0]) ** 2 + (points[b, 1] - points[a, 1]) ** 2)
        loads[n] = min(step, INK_PER_POINT)
        total += loads[n]
    if total < INK_PER_POINT:
        for n in range(count):
            loads[n] = INK_PER_POINT * (loads[n] / total if total > NEGLIGIBLE else 1 / count)
    return kept, loads, total


@kernel
def _cell(points: Floats, i: int) -> tuple[int, float, float]:
    """The pixel above and left of a point, and how far right and down of it the point is."""
    column, row = int(points[i, 0]), int(points[i, 1])
    return (row + MARGIN) * STRIDE + column, points[i, 0] - column, points[i, 1] - row


@kernel
def _scatter(points: Floats, first: int, last: int, sheet: Singles) -> None:
    kept, loads, _ = _loads(points, first, last)
    for n in range(len(loads)):
        at, right, down = _cell(points, kept[n])
        sheet[at] += loads[n] * (1 - right) * (1 - down)
        sheet[at + 1] += loads[n] * right * (1 - down)
        sheet[at + STRIDE] += loads[n] * (1 - right) * down
        sheet[at + STRIDE + 1] += loads[n] * right * down


@kernel
def _gather(points: Floats, first: int, last: int, sheet: Singles, gradient: Floats) -> None:
    """The adjoint of `_scatter`: a point moves its ink, and changes how much it carries."""
    kept, loads, total = _loads(points, first, last)
    worth, mean_worth = np.empty(len(loads)), 0.0
    for n in range(len(loads)):
        at, right, down = _cell(points, kept[n])
        above, below = sheet[at + 1] - sheet[at], sheet[at + STRIDE + 1] - sheet[at + STRIDE]
        upper, lower = sheet[at] + right * above, sheet[at + STRIDE] + right * below
        gradient[kept[n], 0] += loads[n] * (above + down * (below - above))
        gradient[kept[n], 1] += loads[n] * (lower - upper)
        worth[n] = upper + down * (lower - upper)
        mean_worth += worth[n] * loads[n] / INK_PER_POINT
    for n in range(len(loads) if total > NEGLIGIBLE else 0):
        a, b = kept[max(n - 1, 0)], kept[max(n, 1)]
        dx, dy = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
        step = math.sqrt(dx * dx + dy * dy)
        if NEGLIGIBLE < step < INK_PER_POINT:
            topped_up = (worth[n] - mean_worth) * INK_PER_POINT / total
            pull = (topped_up if total < INK_PER_POINT else worth[n]) / step
            gradient[b, 0] += pull * dx
            gradient[b, 1] += pull * dy
            gradient[a, 0] -= pull * dx
            gradient[a, 1] -= pull * dy


@kernel
def _broaden(source: Singles, out: Singles, top: int, bottom: int) -> None:
    """Convolve with the pen's 3×3 kernel. Unsigned indices spare numba a check on each."""
    one, row = np.uint64(1), np.uint64(STRIDE)
    for i in range(np.uint64(top * STRIDE), np.uint64(bottom * STRIDE)):
        up, down = i - row, i + row
        sides = source[i - one] + source[i + one] + source[up] + source[down]
        corners = source[up - one] + source[up + one] + source[down - one] + source[down + one]
        out[i] = PEN_CENTRE * source[i] + PEN_SIDE * sides + PEN_CORNER * corners
    _clear_margin(out, top, bottom)


@kernel
def _blur(sheet: Singles, spare: Singles, taps: Singles, top: int, bottom: int) -> None:
    """Convolve twice with the Gaussian, in place, reading no row outside the band."""
    sheet[(top - BLUR_RADIUS) * STRIDE : top * STRIDE] = 0
    sheet[bottom * STRIDE : (bottom + BLUR_RADIUS) * STRIDE] = 0
    first, last = np.uint64(top * STRIDE), np.uint64(bottom * STRIDE)
    for _ in range(2):
        _smooth(sheet, spare, taps, first, last, np.uint64(STRIDE))
        _smooth(spare, sheet, taps, first, last, np.uint64(1))
        _clear_margin(sheet, top, bottom)


@kernel
def _smooth(
    source: Singles, out: Singles, taps: Singles, first: np.uint64, last: np.uint64, s1: np.uint64
) -> None:
    """Convolve along one axis, whose neighbours lie `s1` apart."""
    t0, t1, t2, t3, t4, t5 = taps[0], taps[1], taps[2], taps[3], taps[4], taps[5]
    s2, s3 = s1 + s1, s1 + s1 + s1
    s4, s5 = s2 + s2, s2 + s3
    for i in range(first, last):
        near = t1 * (source[i - s1] + source[i + s1]) + t2 * (source[i - s2] + source[i + s2])
        out[i] = t0 * source[i] + near
    if t3 > 0:
        for i in range(first, last):
            far = t4 * (source[i - s4] + source[i + s4]) + t5 * (source[i - s5] + source[i + s5])
            out[i] += t3 * (source[i - s3] + source[i + s3]) + far


@kernel
def _clear_margin(sheet: Singles, top: int, bottom: int) -> None:
    for row in range(top, bottom):
        for column in range(FRAME, STRIDE):
            sheet[np.uint64(row * STRIDE + column)] = 0


@kernel
def _compare(cover: Singles, image: Singles, flip: float) -> float:
    """The Bernoulli log-likelihood. Its gradient replaces `cover`."""
    contrast, half, rare = np.float32(1 - 2 * flip), np.float32(0.5), np.float32(flip)
    total = (STRIDE - FRAME) * FRAME * math.log(2)  # the margin's columns each count a half
    for start in range(MARGIN * STRIDE, (MARGIN + FRAME) * STRIDE, RUN):
        product = 1.0
        for offset in range(RUN):
            i = np.uint64(start + offset)
            agreement = half - half * image[i] + image[i] * min(cover[i], np.float32(1.0))
            chance = rare + contrast * max(agreement, np.float32(0.0))
            product *= chance
            cover[i] = contrast * image[i] / chance
        total += math.log(product)
    return total
