"""Reads a photo's drawing again with the network, which follows a line where it fades."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.measure import euler_number

from generation.ink.arrays import Mask, Singles
from generation.ink.framing import around
from generation.ink.photos.choosing import BESIDE, NEAR
from generation.ink.photos.filters import enlarged, grown, resampled, shrunk
from generation.ink.photos.lines import PIECE
from generation.ink.photos.marks import TOUCHING, Marks
from generation.ink.photos.network import STRIDE, ink_probability
from generation.ink.photos.tracing import Page, Trace

Box = tuple[slice, slice]

BROADEST = 8  # px; the network knows no broader pen, so the image is reduced to suit it
FIRM = 0.6  # of the main line's contrast; ink as dark as this needs no second opinion
HINTED, POSSIBLE, CERTAIN = 0.04, 0.2, 0.9  # probabilities of ink
CORE = 0.8  # of the probability beside it; training favours ink, and so fattens a line
SHADED = 0.8  # of a stroke, which may run into a shadow
ROUGHER = 1.6  # than the paper under the main line; a new mark there is a table's grain
UNSTABLE = 0.03  # of the ink, on which the network and the thresholds disagree
SLACK = 0.015  # of the drawing's span, within which two readings agree


def refined(image: Image.Image, first: Trace) -> tuple[Trace, bool]:
    """With the ink that the network finds round the drawing, and less the pale marks it rejects.

    Also whether that reading is unstable.
    """
    page = first.page
    if page.is_clean or page.guess.close_up:
        return first, False
    box = around(first.mask, round(NEAR * first.span) + STRIDE)
    seen, ink = np.zeros_like(first.ink), first.ink.copy()
    seen[box] = _probabilities(image, first, box) * ~shrunk(page.edge[box], 2)
    ink[box] = _combined(first, seen[box], box)
    second = _chosen(first, ink, seen)
    slack = max(2, round(SLACK * second.span))
    is_broken = _is_broken(grown(second.mask[box], slack + 2), seen[box])
    return second, is_broken or _disagreement(first, second, slack) > UNSTABLE


def _is_broken(drawing: Mask, seen: Singles) -> bool:
    """Whether the network half sees a line that would join two marks, or close a loop."""
    labels = ndimage.label(drawing | grown(seen > HINTED), TOUCHING)[0]
    joined = np.isin(labels, np.unique(labels[drawing]))
    return bool(euler_number(joined) < euler_number(drawing))


def _disagreement(first: Trace, second: Trace, slack: int) -> float:
    """The ink that only one reading has, as a share of the second's."""
    box = around(first.mask | second.mask, 0)
    one, two = first.mask[box], second.mask[box]
    return float((one & ~grown(two, slack) | two & ~grown(one, slack)).sum() / two.sum())


def _combined(first: Trace, seen: Singles, box: Box) -> Singles:
    page, before, drawing = first.page, first.ink[box], first.mask[box]
    is_firm = page.contrast[box] > FIRM * page.strength
    stands = (seen > POSSIBLE) | is_firm | page.edge[box]
    stands |= grown(_lines(drawing & ~(stands | page.ruled[box]), drawing & stands, page.width))
    is_settled = _settled(seen > 0.5, drawing, is_firm & (before > 0.5))
    is_added = (seen > CORE * grown(seen)) & ~is_settled
    return np.maximum(seen * is_added, before * stands)


def _lines(pale: Mask, rest: Mask, pen: float) -> Mask:
    """Pieces shaped like the pen's line, and no halo of the rest. They may have looked erased."""
    pieces = Marks.of(pale, pale.astype(np.float32))
    is_slender = (pieces.span > 3 * pen) & (pieces.area < pen * pieces.span)
    return pieces.mask(is_slender & (pieces.share_in(grown(rest, 2)) < 0.35))


def _chosen(first: Trace, ink: Singles, seen: Singles) -> Trace:
    """A mark joins the drawing only if the network is sure of it, and it is in the same ink."""
    page, marks = first.page, Marks.of(ink > 0.5, first.page.contrast)
    is_sure = (marks.share_in(seen > CERTAIN) > 0.25) & (marks.share_in(seen > POSSIBLE) > 0.9)
    was_seen, was_kept = marks.share_in(first.ink > 0.5) > 0.9, marks.share_in(first.mask) > 0
    shaded = np.where(is_sure & was_seen & ~marks.is_dot, SHADED, 0)
    if not (found := page.candidates(marks, shaded)):
        return first
    is_smooth = marks.means(page.floor[None])[:, 0] < ROUGHER * np.median(page.floor[page.line])
    is_alike = np.where(was_seen, found.same_pen & ~found.is_dot, found.same_ink & is_smooth)
    choice, joins = found.choose(), is_sure & is_alike & ~found.at_edge
    kept = choice.kept & (was_kept | joins) | was_kept & is_sure
    kept[found.main] = True
    disputed = ~kept & (choice.disputed | was_kept & ~found.is_dot)
    return Trace(page, ink, marks, replace(choice, kept=kept, disputed=disputed))


def _settled(seen: Mask, drawing: Mask, firm: Mask) -> Mask:
    """Marks apart from the drawing that were plain to see. They keep their first outlines."""
    labels, count = ndimage.label(seen, TOUCHING)
    is_settled = np.zeros(count + 1, bool)
    is_settled[labels[firm]] = True
    is_settled[labels[drawing]] = is_settled[0] = False
    return is_settled[labels]


def _probabilities(image: Image.Image, first: Trace, box: Box) -> Singles:
    page, line = first.page, first.page.line[box]
    part = _unruled(image, page, box, _rules(first)[box]).reduce(math.ceil(page.width / BROADEST))
    found = ink_probability(part, resampled(line, part.size[::-1]), page.guess.light_ink)
    return enlarged(found, line.shape)


def _rules(first: Trace) -> Mask:
    """But for dark ones that end with the drawing, as a straight stroke across a shadow does."""
    page, outside = first.page, np.ones_like(first.mask)
    outside[around(first.mask, round(BESIDE * first.span))] = False
    if not (is_dark := page.printed > FIRM * page.strength).any():
        return page.ruled
    dark = Marks.of(is_dark, page.printed)
    is_stroke = (dark.share_in(outside | grown(page.edge, PIECE)) == 0) & (
        dark.span > first.span / 3
    )
    return page.ruled & ~grown(dark.mask(is_stroke), 3)


def _unruled(image: Image.Image, page: Page, box: Box, ruled: Mask) -> Image.Image:
    """The network sees too little of a page at once to know every rule from a stroke."""
    paper, levels = page.paper, np.array(np.asarray(image)[box])
    printed = np.minimum(page.printed[box][ruled], paper.contrast[box][ruled])
    share = printed / np.maximum(paper.lacks[:, *box][:, ruled].max(axis=0), printed + 1e-3)
    taken = (paper.missing[:, *box][:, ruled] * share).T * (-1 if page.guess.light_ink else 1)
    levels[ruled] = (levels[ruled] + taken).round().clip(0, 255)
    return Image.fromarray(levels)
