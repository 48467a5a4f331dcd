"""The token's spreads as the paper learned them: from parses refitted to other people's images."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generation.bpl.classify.predictive.pen import AFFINE, SCALE, SPOT, X, Y
from generation.bpl.classify.predictive.refit import Program, Target
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import Attachment
from generation.bpl.generative.train import FEWEST_DIFFERENCES, NARROWEST_START, pair_spread
from generation.bpl.parse.parser import QUICK, parse_closely
from generation.ink.arrays import Floats
from generation.ink.framing import as_character
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent

MOST_PAIRS = 500
PAIR_APART = 2.0  # the pen's spreads are about each pair's mean, and a refit goes the whole way


def with_refitted_spreads(
    characters: Sequence[Sequence[Ink]],
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Prior:
    """The provisional `prior`, with its spreads of shapes, scales, spots and starts learned again.

    A spread that the parses barely show stays as it is.
    """
    usual, pairs = prior.spreads, _pairs(characters, rng)
    wide = replace(prior, spreads=usual.widened(PAIR_APART))
    shapes: list[float] = []
    scales: list[float] = []
    spots, misses = [], []
    for done, (first, second) in enumerate(pairs, 1):
        source, target = as_character(first), Target(as_character(second).mask)
        parse = parse_closely(source, prior, rng, QUICK)[0]
        program = Program(parse, Target(source.mask), wide, affine_only=False)
        own, moved = _rows(program, program.vector), _rows(program, program.climb(target).vector)
        shapes.extend((moved - own)[:, :SCALE].ravel())
        scales.extend((moved - own)[:, SCALE])
        row = 0
        for stroke in parse.type.strokes:
            if stroke.relation.kind is Attachment.ALONG:
                spots.append(moved[row, SPOT] - own[row, SPOT])
            if stroke.relation.kind is not Attachment.INDEPENDENT:
                misses.append(own[row, [X, Y]])
            row += len(stroke.scales)
        progress(done, len(pairs))
    spreads = replace(
        usual,
        shape=pair_spread(shapes, usual.shape),
        scale=pair_spread(scales, usual.scale),
        spot=pair_spread(spots, usual.spot),
        start=_start_spread(misses, usual.start),
    )
    return replace(prior, spreads=spreads)


def _pairs(characters: Sequence[Sequence[Ink]], rng: np.random.Generator) -> list[tuple[Ink, Ink]]:
    """Two drawings of one character each, with no drawing in two pairs."""
    pairs: list[tuple[Ink, Ink]] = []
    for drawings in characters:
        shuffled = [drawings[index] for index in rng.permutation(len(drawings))]
        pairs += zip(shuffled[::2], shuffled[1::2], strict=False)
    return [pairs[index] for index in rng.permutation(len(pairs))[:MOST_PAIRS]]


def _rows(program: Program, vector: Floats) -> Floats:
    return vector[:-AFFINE].reshape(len(program.tokens.parents), -1)


def _start_spread(misses: list[Floats], usual: Floats) -> Floats:
    """The RMS by which attached strokes miss the spots that they begin at."""
    if len(misses) < FEWEST_DIFFERENCES:
        return usual
    return np.sqrt(np.square(misses).mean(axis=0)).clip(NARROWEST_START)
