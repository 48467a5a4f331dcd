"""The paper's rule, against the generative model's own densities."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from generation import registry
from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.objective import Tokens, objective
from generation.bpl.classify.predictive.refit import TYPES, Program, Target
from generation.bpl.classify.predictive.train import with_refitted_spreads
from generation.bpl.generative import image
from generation.bpl.generative.posterior import plausible_type
from generation.bpl.generative.program import Attachment, CharacterType, Parse, Relation
from generation.ink.drawing import Drawing
from generation.ink.framing import as_character
from tests.support.letters import LETTERS, handwritten, letter, line

BPL = registry.load("bpl-2015")
RELATIONS = (
    Relation(Attachment.INDEPENDENT, (45.0, 40.0)),
    Relation(Attachment.ALONG, stroke=0, substroke=1, spot=0.4),
    Relation(Attachment.END, stroke=0),
    Relation(Attachment.START, stroke=1),
    Relation(Attachment.INDEPENDENT, (70.0, 70.0)),
)


@pytest.fixture(params=[5, 9], ids=lambda size: f"{size} control points")
def sampled(request, rng):
    """Three types with every relation, and a token of one, blurred and under an affine."""
    flat, stroke = registry.load("bpl-no-type-learning").prior, BPL.sample_type(1, rng).strokes[0]
    shapes = rng.normal(0, 40, (len(RELATIONS), 2, request.param, 2))
    parts = {"primitives": np.zeros(2, int), "scales": np.array([0.04, 0.2])}
    character = CharacterType(
        [
            replace(stroke, shapes=x, relation=r, **parts)
            for x, r in zip(shapes, RELATIONS, strict=True)
        ]
    )
    token = replace(BPL.sample_token(character, rng), blur=1.5, flip=0.02)
    parse = Parse(character, token, 0.0, 0.0)
    return [plausible_type(parse, flat, rng) for _ in range(3)], token


def paper_f(model, types, token, ink):
    each = [model.score_token(character, token) for character in types]
    return model.score_image(token, ink) + logsumexp(each) - np.log(len(types))


def program_of(model, parse, ink):
    return Program(parse, Target(as_character(ink).mask), model.prior, False)


def test_the_objective_is_the_models_own_log_probability(sampled):
    (types, token), sheet = sampled, image.signs(as_character(letter()).mask)
    tokens, vector = Tokens.of(types, BPL.prior.spreads), pen.of_token(token, RELATIONS)
    bounds = pen.point_bounds(vector, tokens.parents)
    value, _ = objective(vector, tokens, bounds, sheet, token.blur, token.flip, 0.0)
    assert value == pytest.approx(paper_f(BPL, types, token, letter()), abs=1e-2)
    again = pen.to_token(vector, types[0], token.blur, token.flip)
    assert np.vstack(again.paths) == pytest.approx(np.vstack(token.paths))


def test_the_gradient_agrees_with_finite_differences(sampled, rng):
    """Exactly for the pen and the prior, and as far as single precision allows with the pixels."""
    (types, token), sheet = sampled, image.signs(as_character(letter()).mask)
    tokens, vector = Tokens.of(types, BPL.prior.spreads), pen.of_token(token, RELATIONS)
    layout = tokens.parents, pen.point_bounds(vector, tokens.parents)
    free = np.append(tokens.deviations[:-4], [0.1, 0.1, 3, 3])

    def slopes(function, step):
        moves = np.diag(step * free)[free > 0]
        return np.array([function(vector + m) - function(vector - m) for m in moves]) / (2 * step)

    points = pen.points_of(vector, *layout)
    pulls = rng.normal(size=points.shape)
    found = (pen.pulled_back(vector, *layout, points, pulls) * free)[free > 0]
    assert found == pytest.approx(
        slopes(lambda v: np.vdot(pen.points_of(v, *layout), pulls), 1e-5), abs=1e-5
    )

    def whole(v, flip):
        return objective(v, tokens, layout[1], sheet, 3.0, flip, 0.0)

    for flip, step, tolerance in (
        (0.5, 1e-5, 1e-5),
        (0.05, 2e-4, 0.02),
    ):  # at a half, pixels are mute
        found = (whole(vector, flip)[1] * free)[free > 0]
        expected = slopes(lambda v, flip=flip: whole(v, flip)[0], step)
        assert np.linalg.norm(found - expected) < tolerance * np.linalg.norm(expected)


def test_a_score_is_the_papers_sum_of_the_models_own_densities():
    example, test = letter("T"), letter("T").moved(0.8, (12, 6))

    def evidence_and_predictive(source, target):
        refits = BPL.refits(source, target)
        programs = [program_of(BPL, refit.parse, source) for refit in refits]
        joints = np.array([program.joint for program in programs])
        fits = [
            paper_f(BPL, p.types(), r.token, target) for p, r in zip(programs, refits, strict=True)
        ]
        assert len(refits) == 5 and len(programs[0].types()) == TYPES
        assert [refit.log_prob for refit in refits] == pytest.approx(fits, abs=1e-2)
        return logsumexp(joints), logsumexp(joints + fits) - logsumexp(joints)

    evidence, forward = evidence_and_predictive(example, test)
    _, backward = evidence_and_predictive(test, example)
    tied = BPL.classify(test, [[example], [example]])  # in a tie, every parse is refitted
    assert tied == pytest.approx([forward + backward - evidence] * 2, abs=5e-2)


def test_a_parses_joint_is_at_its_best_blur_and_flips(rng):
    ink = as_character(letter("P"))
    parse = BPL.refits(ink, ink)[0].parse
    grid = [(blur, flip) for blur in (0.5, 0.55, 0.7) for flip in np.geomspace(1e-4, 1e-2, 9)]
    best = max(BPL.score_image(replace(parse.token, blur=b, flip=f), ink) for b, f in grid)
    program = BPL.score_type(parse.type) + BPL.score_token(parse.type, parse.token)
    assert program_of(BPL, parse, ink).joint == pytest.approx(program + best, abs=2)


@pytest.mark.parametrize("name", "FZ")
def test_refits_are_nearly_as_likely_as_the_tokens_that_made_the_images(name, rng):
    """Four in five, at least. The climb is brief, so may lose a tenth of what 1 px aside does."""
    program = program_of(BPL, BPL.parse(letter(name), rng)[0], letter(name))
    types, shares = program.types(), []
    for character in types[:5]:
        made = BPL.sample_token(character, rng)
        mask, aside = image.probabilities(made) > 0.5, replace(made, shift=made.shift + 1)
        best, worse = (paper_f(BPL, types, token, mask) for token in (made, aside))
        shares.append((best - program.refit(Target(mask), 0.0).log_prob) / (best - worse))
    assert sorted(shares)[3] < 0.1


def test_a_refit_finds_a_line_that_has_moved_beyond_the_pixels_reach():
    def gate(height):
        posts = [line((x, 10), (x, 95)) for x in (20, 85)]
        return Drawing.from_paths([*posts, line((20, height), (85, height))])

    token = BPL.morph(gate(38), gate(67)).token
    ink, mask = image.probabilities(token) > 0.5, as_character(gate(67)).mask
    assert (ink & mask).sum() > 0.8 * (ink | mask).sum()


def test_learned_spreads_grow_with_how_people_differ(rng):
    def learned(wobble):
        characters = [[handwritten(name, rng, wobble) for _ in range(8)] for name in "FTP"]
        return with_refitted_spreads(characters, BPL.prior, rng).spreads

    tidy, loose = learned(0.3), learned(4)
    assert loose.shape > 1.5 * tidy.shape and loose.scale > 1.5 * tidy.scale


def test_the_affine_lesion_moves_the_affine_alone():
    refit = registry.load("bpl-affine").morph(letter("F"), letter("F").moved(0.75, (18, 8)))
    assert refit.token.stretch == pytest.approx([0.75, 0.75], abs=0.04)
    for moved, own in zip(refit.token.strokes, refit.parse.token.strokes, strict=True):
        assert moved.controls == pytest.approx(own.controls)


def test_high_token_variance_lets_one_letter_pass_for_another():
    def lead(name):
        own, other = (registry.load(name).morph(letter(n), letter("P")).log_prob for n in "PF")
        return own - other

    assert lead("bpl-2015") > 2 * lead("bpl-no-token-learning")


def test_the_order_of_classes_and_of_strokes_changes_no_score(rng):
    test, classes = handwritten("Z", rng, 2), [[letter("T"), letter("Z")], [letter("F")]]
    scores = BPL.classify(test, classes)
    backwards = Drawing.from_paths(path[::-1] for path in test.paths)
    assert scores[0] > scores[1]
    assert BPL.classify(backwards, classes[::-1])[::-1] == pytest.approx(scores)


def test_dots_and_lines_on_the_frames_edge_are_told_apart():
    odd = [[(52, 52)]], [line((0, 0), (104, 0))], [[(0, 104)], [(104, 0)]], LETTERS["T"]
    classes = [[Drawing.from_paths(paths)] for paths in odd]
    assert [BPL.classify(test, classes).argmax() for [test] in classes] == [0, 1, 2, 3]
    assert np.isfinite(registry.load("bpl-one-spline").classify(classes[0][0], classes)).all()
