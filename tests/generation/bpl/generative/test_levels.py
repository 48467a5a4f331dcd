"""Each level's samples against its own density, and its density against SciPy's."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.interpolate import BSpline

from generation.bpl.generative import posterior, relations, spline, token_level, type_level
from generation.bpl.generative.distributions import CELL, Count, TruncatedNormal
from generation.bpl.generative.prior import Prior, load_prior
from generation.bpl.generative.program import (
    Attachment,
    CharacterType,
    Parse,
    Relation,
    StrokeType,
    Token,
)
from generation.bpl.settings import VARIANTS
from generation.ink.weights import Provenance

PRIOR = load_prior()
SPREADS = PRIOR.spreads


def stroke(rng, relation, count=2):
    return StrokeType(*PRIOR.primitives.sample(count, rng), relation)


def pair(rng, relation):
    first = stroke(rng, Relation(Attachment.INDEPENDENT, (30.0, 30.0)))
    return CharacterType((first, stroke(rng, relation, 1)))


def test_spline_weights_are_the_renormalised_cubic_b_spline():
    bump = BSpline.basis_element(np.arange(5), extrapolate=False)
    expected = np.nan_to_num(bump(np.linspace(2, 6, 33)[:, None] - np.arange(5)))
    assert spline.basis(33) == pytest.approx(expected / expected.sum(axis=1, keepdims=True))
    assert spline.basis(2)[0] == pytest.approx([0.8, 0.2, 0, 0, 0])


def test_counts_sum_to_one_and_are_sampled_in_proportion_even_beyond_the_table(rng):
    count = Count.fit([1, 1, 2, 5, 10, 12, 29, 11])
    chances = np.exp([count.log_prob(n) for n in range(1, 80)])
    assert chances.sum() == pytest.approx(1)
    seen = np.bincount([count.sample(rng) for _ in range(5000)], minlength=80)[1:80] / 5000
    assert seen == pytest.approx(chances, abs=0.02)


def test_a_truncated_normal_is_scipy_s(rng):
    ours, theirs = TruncatedNormal(0.1, 0.3, 0.0, 1.0), stats.truncnorm(-1 / 3, 3, 0.1, 0.3)
    assert ours.log_prob(0.4) == pytest.approx(theirs.logpdf(0.4))
    assert ours.log_prob(-0.1) == -np.inf
    assert stats.kstest([ours.sample(rng) for _ in range(1000)], theirs.cdf).pvalue > 0.01


@pytest.mark.parametrize("rank", [0, 1, 7])
def test_positions_integrate_to_one_and_are_sampled_from_their_density(rng, rank):
    centres = (np.indices((25, 25)).reshape(2, -1).T + 0.5) * CELL
    chances = np.exp([PRIOR.positions.log_prob(centre, rank) for centre in centres]) * CELL**2
    assert chances.sum() == pytest.approx(1)
    drawn = np.mean([PRIOR.positions.sample(rank, rng) for _ in range(2000)], axis=0)
    assert drawn == pytest.approx(chances @ centres, abs=1.5)


def test_a_stroke_s_density_is_the_product_that_the_paper_gives(rng):
    library = PRIOR.primitives
    z, shapes, scales = library.sample(3, rng)
    expected = (
        np.log(library.chain[-1, z[0]] * library.chain[z[0], z[1]] * library.chain[z[1], z[2]])
        + stats.norm(library.means[z], library.spreads[z]).logpdf(shapes).sum()
        + stats.gamma(library.concentrations[z], scale=1 / library.rates[z]).logpdf(scales).sum()
    )
    assert library.log_prob(z, shapes, scales) == pytest.approx(expected)


def test_strokes_are_sampled_from_that_density(rng):
    library = PRIOR.primitives
    z, shapes, scales = map(
        np.array, zip(*(library.sample(2, rng) for _ in range(2000)), strict=True)
    )
    gamma = stats.gamma(library.concentrations[z], scale=1 / library.rates[z])
    assert stats.kstest(gamma.cdf(scales).ravel(), "uniform").pvalue > 0.01
    assert (
        stats.kstest(((shapes - library.means[z]) / library.spreads[z]).ravel(), "norm").pvalue
        > 0.01
    )
    rows = library.chain[z[:, 0]]
    surprise = np.log(library.chain[z[:, 0], z[:, 1]]).mean()
    assert surprise == pytest.approx((rows * np.log(rows)).sum(axis=1).mean(), abs=0.1)


def test_relations_are_sampled_as_often_as_they_score(rng):
    earlier = pair(rng, Relation(Attachment.END)).strokes
    drawn = (relations.sample(PRIOR, earlier, rng) for _ in range(6000))
    tally = Counter(replace(r, spot=0.0) for r in drawn if r.kind is not Attachment.INDEPENDENT)
    assert len(tally) == 2 + 2 + 3  # two starts, two ends and three sub-strokes
    for relation, count in tally.items():
        chance = np.exp(relations.log_prob(PRIOR, relation, earlier))
        assert stats.binomtest(count, 6000, chance).pvalue > 0.001


@pytest.mark.parametrize("kind", Attachment)
def test_a_token_starts_where_its_relation_says_and_the_parser_finds_that_relation(rng, kind):
    bar = StrokeType(
        np.zeros(2, int),
        np.array([np.linspace((-50, 0), (50, 0), 5)] * 2),
        np.full(2, 0.4),
        Relation(Attachment.INDEPENDENT, (20.0, 30.0)),
    )
    character = CharacterType((bar, stroke(rng, Relation(kind, (50.0, 70.0), 0, 1, 0.5))))
    first, second = token_level.sample_strokes(SPREADS.widened(1e-6), character, rng)
    places = [(50, 70), (20, 30), (92, 30), (74, 30)]  # each sub-stroke spans 90 × 0.4 px
    assert second.start == pytest.approx(places[kind], abs=1e-3)
    eager = replace(PRIOR, attachments=np.full(4, 0.25))
    assert relations.likeliest(eager, second.start, [first]).kind is kind


@pytest.mark.parametrize("kind", Attachment)
def test_tokens_are_sampled_from_their_density(rng, kind):
    """If q is another normalised density, q / p averages 1 over samples from p."""
    character = pair(rng, Relation(kind, (50.0, 70.0), 0, 1, 0.05))
    narrower = replace(
        SPREADS.widened(0.95), stretch=SPREADS.stretch * 0.8, shift=SPREADS.shift * 0.9
    )
    tokens = [token_level.sample(SPREADS, character, rng) for _ in range(400)]
    p, q = ([token_level.log_prob(s, character, t) for t in tokens] for s in (SPREADS, narrower))
    assert np.exp(np.subtract(q, p)).mean() == pytest.approx(1, abs=0.08)


def test_the_affine_s_density_is_scipy_s_and_it_acts_about_the_centre(rng):
    stretch, shift = token_level.sample_affine(SPREADS, rng)
    expected = stats.multivariate_normal([1, 1], SPREADS.stretch).logpdf(stretch)
    expected += stats.norm(0, SPREADS.shift).logpdf(shift).sum()
    assert token_level.affine_log_prob(SPREADS, stretch, shift) == pytest.approx(expected)
    strokes = token_level.sample_strokes(SPREADS, pair(rng, Relation(Attachment.END)), rng)
    before, after = (
        np.concatenate([curve for each in token.substrokes for curve in each])
        for token in (Token(strokes), Token(strokes, stretch, shift))
    )
    assert after.mean(axis=0) == pytest.approx(before.mean(axis=0) + shift)
    assert after.std(axis=0) == pytest.approx(before.std(axis=0) * stretch)


@pytest.mark.parametrize("name", ["bpl", "bpl-five-a", "bpl-five-b", "bpl-no-type-learning"])
def test_every_sampled_program_has_a_finite_score(rng, name):
    prior = load_prior(VARIANTS[name])
    for _ in range(20):
        character = type_level.sample(prior, rng)
        token = token_level.sample(prior.spreads, character, rng)
        token = Token(token.strokes, token.stretch, token.shift, *token_level.sample_noise(rng))
        assert np.isfinite(type_level.log_prob(prior, character))
        assert np.isfinite(token_level.log_prob(prior.spreads, character, token))


def test_a_type_redrawn_from_its_token_is_again_a_draw_from_the_prior(rng):
    library, residuals, quantiles = PRIOR.primitives, [], []
    for _ in range(300):
        character = CharacterType((stroke(rng, Relation(Attachment.INDEPENDENT, (50, 50))),))
        parse = Parse(character, token_level.sample(SPREADS, character, rng), 0.0, 0.0)
        [again] = posterior.plausible_type(parse, PRIOR, rng).strokes
        z = again.primitives
        residuals.append((again.shapes - library.means[z]) / library.spreads[z])
        quantiles.append(
            stats.gamma.cdf(again.scales * library.rates[z], library.concentrations[z])
        )
    assert stats.kstest(np.ravel(residuals), "norm").pvalue > 0.01
    assert stats.kstest(np.ravel(quantiles), "uniform").statistic < 0.08


def test_a_saved_prior_scores_as_it_did(rng, tmp_path):
    PRIOR.save(tmp_path / "prior.npz", Provenance())
    again, character = Prior.read(tmp_path / "prior.npz"), type_level.sample(PRIOR, rng)
    token = token_level.sample(SPREADS, character, rng)
    assert type_level.log_prob(again, character) == type_level.log_prob(PRIOR, character)
    expected = token_level.log_prob(SPREADS, character, token)
    assert token_level.log_prob(again.spreads, character, token) == expected
