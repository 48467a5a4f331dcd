import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import convolve2d

from generation.bpl.generative import image
from generation.bpl.generative.program import StrokeToken, Token
from generation.bpl.parse.fitting import Splines, fit, spline_likelihood

PEN = np.array([[0.25, 0.5, 0.25], [0.5, 3, 0.5], [0.25, 0.5, 0.25]])


def random_token(rng, scale=0.5, **noise):
    shapes = [rng.normal(0, 40, (n, 5, 2)) for n in (1, 2)]
    strokes = [StrokeToken(s, np.full(len(s), scale), rng.uniform(5, 100, 2)) for s in shapes]
    return Token(tuple(strokes), **noise)


def by_the_paper(token):
    """The ink model step by step, in double precision, with SciPy's convolution."""
    ink = np.zeros((106, 106))
    for curve in (curve for stroke in token.substrokes for curve in stroke):
        points = curve[((curve >= 0) & (curve <= 104)).all(axis=1)]
        steps = np.minimum(np.linalg.norm(np.diff(points, axis=0), axis=1), 2)
        loads = np.append(steps[:1], steps) if steps.any() else np.ones(len(points)) * 1e-9
        for (x, y), load in zip(points, loads * max(1, 2 / (loads.sum() or 1)), strict=True):
            share = np.outer([1 - y % 1, y % 1], [1 - x % 1, x % 1])
            ink[int(y) : int(y) + 2, int(x) : int(x) + 2] += load * share
    bell = np.exp(-0.5 * (np.arange(-5, 6) / token.blur) ** 2)
    bell = np.outer(bell, bell) / bell.sum() ** 2
    ink = np.minimum(convolve2d(convolve2d(ink[:105, :105], PEN, "same"), PEN, "same"), 1)
    ink = convolve2d(convolve2d(ink, bell, "same"), bell, "same")
    return token.flip + (1 - 2 * token.flip) * ink


@given(
    st.integers(0, 999),
    st.sampled_from([0.0, 0.005, 0.3, 1.0]),
    st.floats(0.5, 16),
    st.floats(1e-4, 0.5),
)
def test_pixels_and_their_score_follow_the_paper(seed, scale, blur, flip):
    rng = np.random.default_rng(seed)
    token = random_token(rng, scale, blur=blur, flip=flip)
    expected, mask = by_the_paper(token), image.sample(token, rng)
    assert image.probabilities(token) == pytest.approx(expected, abs=1e-5)
    score = np.log(np.where(mask, expected, 1 - expected)).sum()
    assert image.log_prob(mask, token) == pytest.approx(score, rel=1e-4, abs=0.02)


def test_samples_are_inked_as_often_as_their_probabilities_say(rng):
    token = random_token(rng, blur=3.0, flip=0.1)
    share = np.mean([image.sample(token, rng) for _ in range(400)], axis=0)
    assert np.abs(share - by_the_paper(token)).mean() < 0.02


@pytest.mark.parametrize(("blur", "scale"), [(0.5, 0.3), (4.0, 0.3), (1.0, 0.006)])
def test_the_gradient_matches_finite_differences(rng, blur, scale):
    token = random_token(rng, scale)
    target = image.signs(np.roll(image.probabilities(token) > 0.5, 2, axis=1))
    splines = Splines.of([stroke.controls for stroke in token.strokes])
    _, gradient = spline_likelihood(splines, target, blur, 0.05)

    def at(knots):
        return spline_likelihood(splines._replace(knots=knots), target, blur, 0.05)[0]

    steps = 2e-3 * np.eye(gradient.size).reshape(-1, *gradient.shape)
    slopes = [(at(splines.knots + step) - at(splines.knots - step)) / 4e-3 for step in steps]
    assert np.linalg.norm(slopes - gradient.ravel()) < 0.03 * np.linalg.norm(gradient)


def test_ink_outside_the_frame_leaves_a_blank_page(rng):
    token = Token(random_token(rng).strokes, shift=np.array([1e6, -1e6]), flip=0.01)
    assert image.log_prob(np.zeros((105, 105), bool), token) == pytest.approx(
        105**2 * np.log(0.99), rel=1e-4
    )


def test_the_fit_brings_a_displaced_stroke_back_and_keeps_it_joined():
    shapes = np.array([np.linspace((0, 0), (60, 0), 5), np.linspace((0, 0), (0, 60), 5)])
    truth = StrokeToken(shapes, np.full(2, 0.8), np.array([25.0, 25.0]))
    target = image.signs(image.probabilities(Token((truth,))) > 0.5)
    [controls] = fit([truth.controls + np.array([1.5, -1.5])], target, 40)
    ends = np.array([[0.8, 0.2, 0, 0, 0], [0, 0, 0, 0.2, 0.8]])
    assert ends @ controls == pytest.approx(ends @ truth.controls, abs=0.7)
    assert (ends @ controls)[0, 1] == pytest.approx((ends @ controls)[1, 0])
