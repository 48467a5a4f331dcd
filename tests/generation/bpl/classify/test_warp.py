from dataclasses import replace

import numpy as np
import pytest

from generation import registry
from generation.bpl.classify.cloud import Frame
from generation.bpl.classify.warp import TERMS, Strokes
from generation.bpl.generative import spline, token_level
from generation.bpl.generative.program import Attachment, StrokeType
from generation.ink.framing import as_character
from tests.support.letters import letter

PROGRAM = TERMS.index("program")


def strokes_of(name, rng, model="bpl"):
    bpl, picture = registry.load(model), as_character(letter(name))
    parse, frame = bpl.parse(letter(name), rng)[0], Frame.of(picture.mask)
    return parse, frame, Strokes.of(parse, frame, bpl.prior)


def test_the_program_term_is_the_variance_of_tokens_sampled_from_uncertain_types(rng):
    """With no primitives, a type is one token's noise away from the parse, and so is a token."""
    prior = registry.load("bpl-no-type-learning").prior
    parse, frame, strokes = strokes_of("F", rng, "bpl-no-type-learning")
    assert Attachment.ALONG in [relation.kind for relation in parse.relations]
    spreads, ends = replace(prior.spreads, spot=1e-6), []
    for _ in range(600):
        drawn = token_level.sample_strokes(spreads, parse.type, rng)
        types = [
            StrokeType(own.primitives, t.shapes, t.scales, replace(own.relation, position=t.start))
            for own, t in zip(parse.type.strokes, drawn, strict=True)
        ]
        again = token_level.sample_strokes(spreads, replace(parse.type, strokes=types), rng)
        ends.append([spline.basis(2)[1] @ stroke.controls[-1] for stroke in again])
    last = np.cumsum([len(line) for line in strokes.lines]) - 1
    expected = strokes.terms[:, PROGRAM, last, last].T * frame.radii**2
    assert np.var(ends, axis=0).sum(axis=1) == pytest.approx(expected.sum(axis=1), rel=0.2)


def test_learned_primitives_make_the_type_more_certain(rng):
    parse, frame, learned = strokes_of("C", rng)
    flat = Strokes.of(parse, frame, registry.load("bpl-no-type-learning").prior)
    assert 0.5 < learned.terms[0, PROGRAM].trace() / flat.terms[0, PROGRAM].trace() < 0.99


def test_the_modes_hold_nearly_all_of_the_covariance(rng):
    strokes, spreads = strokes_of("P", rng)[2], registry.load("bpl").refitter.tuning.spreads
    whole, modes = np.einsum("t,atij->aij", spreads**2, strokes.terms), strokes.modes(spreads)
    assert np.abs(modes.mT @ modes - whole).max() < 0.02 * whole.max()
