"""People's side of each of the four tests, made of Omniglot drawings."""

from collections import defaultdict

import numpy as np
from scipy import ndimage

from generation.ink import datasets
from generation.ink.drawing import CENTRE, Drawing
from generation.ink.omniglot import by_character
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from judging.machine.sides import Grid, Side

EXAMPLES = 10
UNCONSTRAINED_GROUPS = 3


def left_out(part):
    """Records of alphabets that BPL's prior was not learned from.

    The 22 that have only images are halved: generators are trained or tuned on "tune", and their
    figures come from "score". "strokes" is the pen data that the first five-alphabet set lacks.
    """
    if part == "strokes":
        wanted = set(datasets.SECOND_FIVE) - set(datasets.FIRST_FIVE)
        return [record for record in datasets.background_strokes() if record.alphabet in wanted]
    records = datasets.background_images()
    names = sorted({record.alphabet for record in records} - set(datasets.EIGHT))
    wanted = set(names[part == "score" :: 2])
    return [record for record in records if record.alphabet in wanted]


def sides(test, records, count, rng):
    """`count` of (people's side, group). A prompt is always an image, by another drawer."""
    characters = list(by_character(records).values())
    if test in ("exemplars", "movies"):
        order = np.resize(rng.permutation(len(characters)), count)
        return [_copies(characters[index], test == "movies", rng) for index in sorted(order)]
    alphabets = defaultdict(list)
    for drawings in characters:
        alphabets[drawings[0].alphabet].append(drawings)
    if test == "alphabet":
        return [_letters(alphabets[name], rng) for name in sorted(np.resize([*alphabets], count))]
    groups = np.array_split(list(alphabets), UNCONSTRAINED_GROUPS)
    return [
        _strangers([alphabets[name] for name in groups[index]], str(index), rng)
        for index in sorted(np.arange(count) % len(groups))
    ]


def centred(ink):
    """On its ink's centroid, as the 2015 study showed every new character."""
    row, column = ndimage.center_of_mass(_image(ink).pixels + 1e-9)
    shift = np.round([CENTRE - row, CENTRE - column])  # whole pixels, alike for strokes and images
    if isinstance(ink, Drawing):
        return ink.moved(shift=shift[::-1])
    return Picture(ndimage.shift(ink.pixels, shift, order=0))


def _copies(drawings, movie, rng):
    target, *others = (drawings[index].ink for index in rng.permutation(len(drawings))[:10])
    side = Side(Grid([_image(target)]), Grid(others[:1] if movie else others), movie)
    return side, drawings[0].alphabet


def _letters(alphabet, rng):
    """An alphabet always has the same ten examples; people's side is four of its other letters."""
    fixed = np.random.default_rng(len(alphabet))
    order = fixed.permutation(len(alphabet))
    examples = [_image(_any(alphabet[index], fixed)) for index in order[:EXAMPLES]]
    others = [
        centred(_any(alphabet[index], rng)) for index in rng.permutation(order[EXAMPLES:])[:4]
    ]
    return Side(Grid(examples), Grid(others)), alphabet[0][0].alphabet


def _strangers(alphabets, group, rng):
    chosen = [alphabets[index] for index in np.resize(rng.permutation(len(alphabets)), 4)]
    inks = [centred(_any(alphabet[rng.integers(len(alphabet))], rng)) for alphabet in chosen]
    return Side(Grid([]), Grid(inks)), group


def _any(drawings, rng):
    return drawings[rng.integers(len(drawings))].ink


def _image(ink):
    return Picture.from_mask(rasterize(ink).mask) if isinstance(ink, Drawing) else ink
