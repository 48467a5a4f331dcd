"""Traces the drawing in an image, under one guess at what its paper and ink are like."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image
from scipy import ndimage

from generation.ink.arrays import Floats, Mask, Singles
from generation.ink.framing import around
from generation.ink.photos.choosing import Candidates, Choice
from generation.ink.photos.filters import grown, resampled, shrunk
from generation.ink.photos.marks import TOUCHING, Marks
from generation.ink.photos.paper import Guess, Paper
from generation.ink.photos.rules import without_rules

FAINTEST = 0.045  # the least contrast with the paper that counts as ink
FAINTEST_CHALK = 0.09  # the paper between two pencil lines stands out by less
GRAIN = 4.5  # ink stands out by this many times the paper's grain
FADED = 0.2  # of the main line's contrast; what is paler shows through, or was rubbed out
FADED_ON_SCREEN = 0.12
BLUR = 1 / 150  # of the image's side
AT_EDGE = {False: 0.15, True: 0.3}  # what is left of a mark's merit there; True in a close-up


@dataclass(frozen=True)
class Page:
    """An image with its paper, its rules and its main line found."""

    guess: Guess
    is_clean: bool
    paper: Paper
    contrast: Singles  # without the rules
    printed: Singles  # the rules alone
    ruled: Mask
    rule: float  # their contrast
    fitness: Singles
    line: Mask
    width: float  # px, of the line
    strength: float  # its contrast
    sheet: Mask
    edge: Mask  # of the sheet or the image, and what lies beyond
    floor: Singles  # the least contrast that could be told from the paper
    least: Singles  # and the least that is taken for ink

    @cached_property
    def beyond_a_step(self) -> Mask:
        return ~self.paper.surfaces(self.line)

    def candidates(self, marks: Marks, shaded: Floats | float = 0) -> Candidates | None:
        """None if the main line is not among them. Each may have this share beyond a step."""
        if not (shares := marks.share_in(self.line)).any():
            return None
        is_beyond = marks.share_in(self.beyond_a_step) > shaded
        return Candidates(
            marks,
            main=int((shares * marks.area).argmax()),
            on_paper=marks.share_in(self.sheet) > 0.5,
            at_edge=is_beyond | (marks.share_in(self.edge) > 0),
            on_rule=marks.share_in(self.ruled) > 0.7,
            rule=self.rule,
            colours=marks.means(self.paper.lacks),
            is_clean=self.is_clean,
        )


@dataclass(frozen=True)
class Trace:
    page: Page
    ink: Singles  # from 0 to 1, for every mark
    marks: Marks
    choice: Choice

    @cached_property
    def merit(self) -> float:
        merits = _merits(self.marks, self.page.fitness, self.page.guess)
        return float(merits[self.choice.kept].sum())

    @property
    def clarity(self) -> float:
        """The main line's contrast over the least that could be told from the paper."""
        page = self.page
        as_a_rule = 1.1 * page.rule * page.ruled[page.line].any()
        return page.strength / max(float(np.median(page.least[page.line])), as_a_rule)

    @cached_property
    def runs_off(self) -> bool:
        return bool(self.marks.share_in(self.page.edge)[self.choice.kept].any())

    @property
    def omitted(self) -> float:
        """The length of paler lines within the drawing, as a share of its own."""
        page, marks, kept = self.page, self.marks, self.choice.kept
        box = around(self.mask, round(0.15 * marks.span[kept].max()))
        seen = page.contrast[box] > np.maximum(page.floor[box], 0.7 * page.least[box])
        known = page.ruled[box] | grown(marks.labels[box] > 0, round(min(page.width, 16)) + 1)
        pale = Marks.of(seen & ~known, page.contrast[box])
        return float(pale.length[~pale.is_dot].sum() / marks.length[kept].sum())

    @cached_property
    def span(self) -> int:
        return max(self.mask[around(self.mask, 0)].shape)

    @cached_property
    def thickest(self) -> float:
        """The width in px of the largest disc that the drawing holds."""
        inked = np.pad(self.mask[around(self.mask, 0)], 1)
        return float(2 * ndimage.distance_transform_edt(inked).max() - 1)

    @property
    def evenness(self) -> float:
        """Its mean width over its greatest."""
        kept = self.choice.kept
        return float(self.marks.area[kept].sum() / self.marks.length[kept].sum() / self.thickest)

    @property
    def crumbs(self) -> int:
        """How many of its marks are slighter than a touch of the pen, as where a line breaks up."""
        area, length = self.marks.area[self.choice.kept], self.marks.length[self.choice.kept]
        return int(np.sum(area < 1.5 * (area.sum() / length.sum()) ** 2))

    @cached_property
    def mask(self) -> Mask:
        return self.marks.mask(self.choice.kept)

    @property
    def drawing(self) -> Singles:
        return self.ink * grown(self.mask)


def trace(image: Image.Image, guess: Guess, is_clean: bool, is_noisy: bool) -> Trace | None:
    """None if nothing stands out from the paper."""
    paper = Paper.of(image, guess, is_noisy)
    unruled = paper.contrast, np.zeros_like(paper.contrast)
    contrast, printed = unruled if guess.close_up else without_rules(paper)
    ruled = printed > FAINTEST / 3
    rule = float(np.quantile(printed[ruled][::7], 0.8)) if ruled.any() else 0
    floor = np.maximum(GRAIN * paper.grain, FAINTEST_CHALK if guess.light_ink else FAINTEST)
    fitness = _fitness(paper, guess)
    if (main := _main_line(contrast, floor, fitness, guess)) is None:
        return None
    line, width = main
    strength, sheet = float(np.quantile(contrast[line], 0.8)), paper.like(line)
    if not (is_clean or guess.close_up):
        table = paper.rough(max(FADED * strength, FAINTEST))
        sheet &= ~table | table[line].any()
    edge = grown(~sheet)
    edge[[0, -1]] = edge[:, [0, -1]] = True
    least = np.maximum(floor, (FADED_ON_SCREEN if is_clean else FADED) * strength)
    least = _clear_of_the_edge(contrast, least, line, edge, strength)
    page = Page(
        guess,
        is_clean,
        paper,
        contrast,
        printed,
        ruled,
        rule,
        fitness,
        line,
        width,
        strength,
        sheet,
        edge,
        floor,
        least,
    )
    ink = _levelled(contrast, least, width)
    found = page.candidates(Marks.of(ink > 0.5, contrast))
    return Trace(page, ink, found.marks, found.choose()) if found else None


def _fitness(paper: Paper, guess: Guess) -> Singles:
    """A drawing lies on one surface, and dark ink on the brightest more often than not."""
    light = paper.colours.mean(axis=0)
    shade = 0 if guess.light_ink else np.minimum(light - np.quantile(light, 0.95), 0)
    return resampled(~paper.steps * np.exp(shade / 2, dtype=np.float32), paper.contrast.shape)


def _merits(marks: Marks, fitness: Singles, guess: Guess) -> Floats:
    whole = np.where(marks.rim > 0, AT_EDGE[guess.close_up], 1)
    return marks.merit * whole * marks.means(fitness[None])[:, 0] ** 3


def _main_line(
    contrast: Singles, floor: Singles, fitness: Singles, guess: Guess
) -> tuple[Mask, float] | None:
    """The mark that is most like a drawn line, at a low threshold or a high one, and its width."""
    best, found = 0.0, None
    for level in (0.3, 0.55) if guess.close_up else (0.05, 0.15, 0.4):
        marks = Marks.of(contrast > np.maximum(1.2 * floor, level * contrast.max()), contrast)
        merits = _merits(marks, fitness, guess) * (marks.area > 3)
        if len(marks) and merits.max() > best:
            best, found = merits.max(), marks.mask(np.arange(len(marks)) == merits.argmax())
    if found is None:
        return None
    core = found & (contrast > np.quantile(contrast[found], 0.9) / 2)
    if not _is_sharp(core, contrast):
        return None
    parts = Marks.of(core[around(core, 1)], contrast[around(core, 1)])
    return core, float(np.average(parts.width, weights=parts.area))


def _is_sharp(line: Mask, contrast: Singles) -> bool:
    """Ink ends abruptly, where the light fades by degrees."""
    reach = max(2, round(max(line.shape) * BLUR))
    box = around(line, reach)
    outline = line[box] & ~shrunk(line[box])
    drop = (grown(contrast[box], reach) - shrunk(contrast[box], reach))[outline]
    return bool(drop.size and np.quantile(drop, 0.75) > 0.5 * np.median(contrast[line]))


def _clear_of_the_edge(
    contrast: Singles, least: Singles, line: Mask, edge: Mask, strength: float
) -> Singles:
    """The threshold, raised if that parts the line from a crease or rule that leaves the paper."""
    if (line & edge).any():
        return least
    for share in (0, 0.3, 0.4, 0.5):
        raised = np.maximum(least, share * strength)
        labels = ndimage.label(contrast > raised, TOUCHING)[0]
        if not np.intersect1d(labels[line], labels[edge]).any():
            return raised
    return least


def _levelled(contrast: Singles, least: Singles, width: float) -> Singles:
    """Contrast as a share of the nearest line's, so that pale strokes count as dark ones do."""
    ink = np.zeros_like(contrast)
    if not (seen := contrast > least).any():
        return ink
    reach = round(min(width, 16) / 2) + 1
    box = around(seen, 2 * reach)
    peak = grown(contrast[box], reach)
    lines = np.where(seen[box] & (contrast[box] > 0.6 * peak), peak, np.float32(np.inf))
    palest = np.minimum(shrunk(lines, 2 * reach), peak)  # where pale meets dark
    ink[box] = np.minimum(contrast[box] / np.maximum(palest, 2 * least[box]), 1)
    return ink
