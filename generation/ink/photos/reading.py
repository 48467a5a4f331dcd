"""Weighs the ways that an image could be read, and says why the best may still be wrong."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from generation.ink.framing import around
from generation.ink.photos.blank_paper import plain
from generation.ink.photos.choosing import MOST_MARKS, is_sheet
from generation.ink.photos.filters import resampled
from generation.ink.photos.paper import DIMMEST, WIDEST_PEN, Guess, is_clean
from generation.ink.photos.refining import refined
from generation.ink.photos.tracing import Trace, trace
from generation.ink.picture import FULL_INK, Picture

SURVEY = 340  # px a side, at which the guesses are compared
# How likely each is before looking: in a camera's image, and in a program's.
PRIORS = {
    Guess(): (1.0, 1.0),
    Guess(light_ink=True): (0.5, 0.6),
    Guess(close_up=True): (0.4, 0.85),
    Guess(light_ink=True, close_up=True): (0.08, 0.3),
}
CLOSE_CALL = 0.7  # of the best guess's merit
CONVINCING = 0.04  # merit
ASIDE = 0.15  # as `Marks.central`; about a third of the image from its middle
CLEAR = 1.5  # times the least contrast that could be told from the paper
BROKEN = 4  # crumbs
OMITTED = 0.06  # of the drawing's length
SMALLEST = 24  # px
SOLID = 0.25  # of the drawing's span; no pen is as broad
EVEN = 0.6  # a pen's mean width is at least this share of its greatest
SHEET = "This is a sheet of many characters. Crop it to one, or save each by itself."


@dataclass(frozen=True)
class Reading:
    picture: Picture
    light_ink: bool
    doubt: str = ""  # why this may not be the drawing, as a sentence
    refusal: str = ""  # why it cannot be


def read(image: Image.Image, light_ink: bool | None = None) -> Reading:
    """The drawing in an RGB image, at the image's size. It may be blank."""
    if (as_it_is := plain(image)) and light_ink in (None, as_it_is[1]):
        return Reading(*as_it_is)
    clean, small = is_clean(image), image.reduce(max(1, round(max(image.size) / SURVEY)))
    traces = _survey(small, light_ink, clean)
    merits = {
        guess: _merit(guess, traces, clean) * _credit(small, each) for guess, each in traces.items()
    }
    best, plainest = max(merits, key=merits.__getitem__), next(iter(merits))
    found = traces[best]
    if small.size != image.size:
        is_weak = merits[best] < CONVINCING and not clean  # the survey may have missed a pencil
        found = trace(image, plainest if is_weak else best, clean, is_noisy=not clean)
        if is_weak and found and found.merit * _credit(image, found) > merits[best]:
            best, merits[plainest] = plainest, found.merit
        elif is_weak and best != plainest:
            found = trace(image, best, clean, is_noisy=True)
    if found is None:
        return Reading(Picture(np.zeros(image.size[::-1], np.uint8)), best.light_ink)
    found, is_unstable = refined(image, found)
    rival = max((merits[each] for each in merits if each.light_ink != best.light_ink), default=0)
    picture = Picture(np.round(found.drawing * FULL_INK).astype(np.uint8))
    doubt = _doubt(found, rival > CLOSE_CALL * merits[best], is_unstable)
    on_paper = found.marks.share_in(found.page.edge) < 0.5
    refusal = SHEET if is_sheet(found.marks, found.choice.kept, on_paper) else ""
    return Reading(picture, best.light_ink, doubt, refusal)


def _survey(small: Image.Image, light_ink: bool | None, clean: bool) -> dict[Guess, Trace | None]:
    """A trace under each guess, unless the first shows plainly that this is ink on a page."""
    traces = {}
    for guess in (guess for guess in PRIORS if light_ink in (None, guess.light_ink)):
        traces[guess] = found = trace(small, guess, clean, is_noisy=False)
        if guess == Guess() and not clean and found and found.merit > 2 * CONVINCING:
            is_fine = found.thickest < WIDEST_PEN * max(small.size) / 2
            if is_fine and not _doubt(found):
                break
    return traces


def _merit(guess: Guess, traces: dict[Guess, Trace | None], clean: bool) -> float:
    """A pen has an even width, unlike the paper between its strokes."""
    if (found := traces[guess]) is None:
        return 0.0
    merit = PRIORS[guess][clean] * found.merit
    if not guess.close_up:
        return merit * min(1, 2 * found.evenness / EVEN) ** 3
    mask = found.mask
    is_bold = found.thickest > WIDEST_PEN * max(mask.shape) / 2
    if not (is_bold or found.runs_off):
        return merit / 4
    if guess.light_ink and found.runs_off and mask[around(mask, 0)].size < 0.8 * mask.size:
        merit /= 3  # a glyph cut out with no margin reaches every side; the gap in "=" does not
    plainer = Guess(guess.light_ink)
    fine = traces[plainer]
    if clean and fine and found.runs_off <= fine.runs_off and mask[fine.mask].mean() > 0.9:
        merit = max(merit, 1.01 * _merit(plainer, traces, clean))  # the same, with filled parts
        if mask.sum() < 3 * fine.mask.sum():
            return merit
    return merit * min(1, found.evenness / EVEN) ** 3


def _credit(image: Image.Image, found: Trace | None) -> float:
    """From 0 to 1, for how well the drawing's tone sets it apart from the rest of the image."""
    if found is None:
        return 1.0
    if found.page.is_clean:
        return _explained(image, found)
    return 0.05 if not found.page.guess.close_up and is_between_strokes(image, found) else 1.0


def is_between_strokes(image: Image.Image, found: Trace) -> bool:
    """The board between two chalk lines is darker than they are, but not than the rest of it."""
    grey = np.asarray(image.convert("L"), np.int16)
    coarse = grey[:: (step := max(1, max(grey.shape) // 40)), ::step]
    usual = resampled(ndimage.median_filter(coarse, 9), grey.shape)[found.mask]
    darker = (usual - grey[found.mask]) / np.maximum(usual, DIMMEST)
    depth = np.median(-darker if found.page.guess.light_ink else darker)
    return bool(depth < 0.15 * np.median(found.page.contrast[found.mask]))


def _explained(image: Image.Image, found: Trace) -> float:
    """In a program's image, higher for a drawing that takes in all that has its tone."""
    grey = np.asarray(image.convert("L"), np.int16)
    tones = grey[found.mask]
    alike = np.abs(grey - np.median(tones)) < 32
    return float(0.25 + 0.75 * (alike[found.mask].sum() / max(alike.sum(), 1)) ** 4)


def _doubt(found: Trace, could_invert: bool = False, is_unstable: bool = False) -> str:
    choice, is_photo = found.choice, not found.page.is_clean
    is_solid = found.mask.mean() > 0.02 and found.thickest > SOLID * found.span
    is_aside = found.marks.central[choice.kept].max() < ASIDE
    is_faint = found.clarity < CLEAR or (is_photo and found.crumbs >= BROKEN)
    reasons = {
        "There are many separate marks, for one drawing.": choice.kept.sum() > MOST_MARKS,
        "This looks more like solid shapes than like lines.": is_photo and is_solid,
        "It is not clear whether the ink is the dark part or the light.": could_invert,
        "The ink runs off the paper, or joins something that does.": is_photo and found.runs_off,
        "Other marks were left out, which may be part of the drawing.": choice.disputed.any(),
        "Some marks lie far from the rest, and may not belong.": is_photo and choice.is_scattered,
        "What was read lies at the side, and may be something else.": is_photo and is_aside,
        "The ink is faint, and parts of it may be lost.": is_faint,
        "Pale marks were left out, which may be faded ink.": found.omitted > OMITTED,
        "Parts of the drawing were hard to tell from the paper.": is_unstable,
        "The drawing is very small.": is_photo and found.span < SMALLEST,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")
